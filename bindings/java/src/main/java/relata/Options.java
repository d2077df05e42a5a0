package relata;

import java.util.List;

/** The options of a call. It is immutable: start from {@link #DEFAULT}. */
public final class Options {
  /** The model's own threshold, and all of its relations. */
  public static final Options DEFAULT = new Options(null, List.of(), false, null);

  private final Float threshold;
  private final List<String> relations;
  private final boolean hardFilter;
  private final Cancel cancel;

  private Options(Float threshold, List<String> relations, boolean hardFilter, Cancel cancel) {
    this.threshold = threshold;
    this.relations = relations;
    this.hardFilter = hardFilter;
    this.cancel = cancel;
  }

  /** Returns a copy that reports what scores above {@code threshold}, from 0 to 1. */
  public Options withThreshold(double threshold) {
    return new Options((float) threshold, relations, hardFilter, cancel);
  }

  /** Returns a copy that reports only these relations. One that the model lacks fails the call. */
  public Options withRelations(String... relations) {
    return new Options(threshold, List.of(relations), hardFilter, cancel);
  }

  /**
   * Returns a copy in which a scorer does, or does not, rule a relation out for a pair of types
   * that its constraints do not list.
   */
  public Options withHardFilter(boolean hardFilter) {
    return new Options(threshold, relations, hardFilter, cancel);
  }

  /** Returns a copy whose calls {@code cancel} can stop. */
  public Options withCancel(Cancel cancel) {
    return new Options(threshold, relations, hardFilter, cancel);
  }

  Calls.Handle toC() {
    return new Calls.Handle(Abi.relata_options_new(), Abi::relata_options_free)
        .setUp(
            o -> {
              Calls.check(e -> Abi.relata_options_set_offsets(o, Abi.OFFSETS_UTF16, e));
              if (threshold != null) {
                Calls.check(e -> Abi.relata_options_set_threshold(o, threshold, e));
              }
              for (String name : relations) {
                Calls.check(e -> Abi.relata_options_add_relation(o, Calls.toC(name), e));
              }
              if (hardFilter) {
                Calls.check(e -> Abi.relata_options_set_hard_filter(o, 1, e));
              }
              if (cancel != null) {
                cancel.addTo(o);
              }
            });
  }
}
