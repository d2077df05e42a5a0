package relata;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** How to open a model. It is immutable: start from {@link #DEFAULT}. */
public final class Config {
  /** The CPU, with a worker for each core that the process may use. */
  public static final Config DEFAULT = new Config("cpu", 0, null, null, null, false, Map.of());

  private final String device;
  private final int threads;
  private final Path runtime;
  private final Path gazetteer;
  private final Path tagger;
  private final boolean defaultTagger;
  private final Map<String, String> types;

  private Config(
      String device,
      int threads,
      Path runtime,
      Path gazetteer,
      Path tagger,
      boolean defaultTagger,
      Map<String, String> types) {
    this.device = Objects.requireNonNull(device, "device");
    this.threads = threads;
    this.runtime = runtime;
    this.gazetteer = gazetteer;
    this.tagger = tagger;
    this.defaultTagger = defaultTagger;
    this.types = types;
  }

  /**
   * Returns a copy with this device: "cpu", "cuda[:N]", "tensorrt[:N]", "webgpu", "coreml",
   * "directml" or "auto". Only "auto" falls back to another.
   */
  public Config withDevice(String device) {
    return new Config(device, threads, runtime, gazetteer, tagger, defaultTagger, types);
  }

  /** Returns a copy with this number of worker threads. */
  public Config withThreads(int threads) {
    return new Config(device, threads, runtime, gazetteer, tagger, defaultTagger, types);
  }

  /**
   * Returns a copy with this shared library of ONNX Runtime. A process loads one: the first that
   * works.
   */
  public Config withRuntime(Path runtime) {
    return new Config(device, threads, runtime, gazetteer, tagger, defaultTagger, types);
  }

  /** Returns a copy with this TSV or CSV table of names, types and ids. */
  public Config withGazetteer(Path gazetteer) {
    return new Config(device, threads, runtime, gazetteer, tagger, defaultTagger, types);
  }

  /**
   * Returns a copy with this model file of an extractor or a tagger, for a scorer. It types the
   * entities that neither the caller nor the gazetteer does, and finds those of the documents that
   * are added to {@link Bags}.
   */
  public Config withTagger(Path tagger) {
    return new Config(device, threads, runtime, gazetteer, tagger, false, types);
  }

  /** Returns a copy whose tagger is the built-in extractor, which opens when it is first needed. */
  public Config withDefaultTagger() {
    return new Config(device, threads, runtime, gazetteer, null, true, types);
  }

  /** Returns a copy that also takes a label of the gazetteer or the tagger to mean this type. */
  public Config withMappedType(String label, String type) {
    var more = new LinkedHashMap<>(types);
    more.put(Objects.requireNonNull(label, "label"), Objects.requireNonNull(type, "type"));
    return new Config(device, threads, runtime, gazetteer, tagger, defaultTagger, more);
  }

  Calls.Handle toC() {
    return new Calls.Handle(Abi.relata_config_new(), Abi::relata_config_free)
        .setUp(
            c -> {
              Calls.check(e -> Abi.relata_config_set_device(c, Calls.toC(device), e));
              Calls.check(e -> Abi.relata_config_set_threads(c, threads, e));
              if (runtime != null) {
                Calls.check(
                    e -> Abi.relata_config_set_runtime(c, Calls.toC(runtime.toString()), e));
              }
              if (gazetteer != null) {
                Calls.check(
                    e -> Abi.relata_config_set_gazetteer(c, Calls.toC(gazetteer.toString()), e));
              }
              if (tagger != null) {
                Calls.check(e -> Abi.relata_config_set_tagger(c, Calls.toC(tagger.toString()), e));
              }
              if (defaultTagger) {
                Calls.check(e -> Abi.relata_config_set_default_tagger(c, e));
              }
              types.forEach(
                  (label, type) ->
                      Calls.check(
                          e ->
                              Abi.relata_config_map_type(c, Calls.toC(label), Calls.toC(type), e)));
            });
  }
}
