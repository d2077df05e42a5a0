package relata;

import com.sun.jna.Pointer;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * What is known of each ordered pair of entities. Its memory, which is outside the Java heap,
 * follows the number of pairs. It may outlive its model. Threads may share it, and their calls take
 * turns.
 *
 * <pre>{@code
 * try (Model model = Model.defaultScorer();
 *     Bags bags = model.bags()) {
 *   bags.addDocuments(List.of(new RawDocument("curie", "Marie Curie was born in Warsaw.")));
 *   for (Fact fact : bags.rank()) {
 *     System.out.println(fact.subject().name() + " | " + fact.relation());
 *   }
 * }
 * }</pre>
 *
 * <p>A call that fails throws {@link RelataException}, and one on closed bags {@link
 * IllegalStateException}.
 */
public final class Bags implements AutoCloseable {
  private interface Merger {
    int merge(Pointer options, long[] error);
  }

  private static final AtomicLong STARTED = new AtomicLong();

  private final OpenModel model;
  private final Pointer handle;
  private final Cleaner.Cleanable free;
  private final Object lock = new Object();
  // Two bags are always locked in this order, so that merges cannot deadlock.
  private final long lockOrder = STARTED.getAndIncrement();
  private boolean isClosed;

  Bags(OpenModel model) {
    long[] address = new long[1];
    Calls.check(e -> Abi.relata_bags_new(model.handle(), address, e));
    Pointer bags = new Pointer(address[0]);
    model.retain();
    this.model = model;
    handle = bags;
    free =
        Calls.CLEANER.register(
            this,
            () -> {
              Abi.relata_bags_free(bags);
              model.release();
            });
  }

  /** Adds documents with the default options. */
  public Map<Integer, RelataException> addDocuments(List<RawDocument> documents) {
    return addDocuments(documents, Options.DEFAULT);
  }

  /**
   * Finds the entities of documents, and adds each pair that shares a sentence. A sentence that a
   * bag already has counts once, so a call that failed can be repeated.
   *
   * @return the documents that were left out, by index: those too large, or with a lone surrogate
   */
  public Map<Integer, RelataException> addDocuments(List<RawDocument> documents, Options options) {
    List<RawDocument> own = List.copyOf(documents);
    return use(bags -> new AddCall(bags, options).documents(own));
  }

  /** Adds instances with the default options. */
  public Map<Integer, RelataException> addInstances(List<Instance> instances, long firstNumber) {
    return addInstances(instances, firstNumber, Options.DEFAULT);
  }

  /**
   * Scores instances as {@link Model#score} does, and adds each to its bag. Every instance counts,
   * repeated or not. If the call itself fails, some may have been added.
   *
   * @param firstNumber evidence knows instance i by the number {@code firstNumber + i}
   * @return the instances that were left out, by index
   */
  public Map<Integer, RelataException> addInstances(
      List<Instance> instances, long firstNumber, Options options) {
    List<Instance> own = List.copyOf(instances);
    return use(bags -> new AddCall(bags, options).instances(own, firstNumber, model.types()));
  }

  /** Merges with the default options. */
  public void merge(Bags other) {
    merge(other, Options.DEFAULT);
  }

  /**
   * Adds what {@code other} holds, as if its input had been added here. It must be other bags of
   * the same model, and is not changed.
   */
  public void merge(Bags other, Options options) {
    Bags first = lockOrder < other.lockOrder ? this : other;
    Bags second = first == this ? other : this;
    Merger merger = (c, e) -> Abi.relata_bags_merge(handle, other.handle, c, e);
    first.run(() -> second.run(() -> mergeWith(merger, options)));
  }

  /** Returns bytes that {@link #load} reads, in this release and every later one. */
  public byte[] save() {
    return saveParts(1).get(0);
  }

  /**
   * Saves in so many parts, from 1 to 65536. A pair is in the same part whichever bags it is saved
   * from, so machines can each load one part of everyone's bags, and rank it.
   */
  public List<byte[]> saveParts(int parts) {
    return use(bags -> SaveCall.save(bags, parts));
  }

  /** Loads with the default options. */
  public void load(byte[] saved) {
    load(saved, Options.DEFAULT);
  }

  /**
   * Merges saved bags, or one part of them, into these. Bytes that are refused change nothing. Any
   * model that has their types and relations can load bags of documents; bags of instances need
   * their own model.
   */
  public void load(byte[] saved, Options options) {
    Merger merger = (c, e) -> Abi.relata_bags_load(handle, saved, saved.length, c, e);
    run(() -> mergeWith(merger, options));
  }

  /** Returns the number of ordered pairs of entities. */
  public long pairs() {
    return use(Abi::relata_bags_pair_count);
  }

  /** Ranks with the default options. */
  public List<Fact> rank() {
    return rank(Options.DEFAULT);
  }

  /**
   * Returns the facts that score above the threshold, the best first. It scores the documents'
   * sentences each time. More can be added afterwards.
   */
  public List<Fact> rank(Options options) {
    return use(bags -> RankCall.rank(bags, model, options));
  }

  /** Waits for the call that is running, and frees the bags. It may be called more than once. */
  @Override
  public void close() {
    synchronized (lock) {
      isClosed = true;
      free.clean();
    }
  }

  private static void mergeWith(Merger merger, Options options) {
    try (var c = options.toC()) {
      Calls.check(e -> merger.merge(c.pointer(), e));
    }
  }

  private void run(Runnable call) {
    use(
        bags -> {
          call.run();
          return null;
        });
  }

  private <T> T use(Function<Pointer, T> call) {
    synchronized (lock) {
      try {
        if (isClosed) {
          throw new IllegalStateException("the bags are closed");
        }
        return call.apply(handle);
      } finally {
        Reference.reachabilityFence(this);
      }
    }
  }
}
