package relata;

import com.sun.jna.Pointer;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

/**
 * An open extractor or scorer. Any number of threads may call it at once, over one copy of its
 * weights.
 *
 * <pre>{@code
 * try (Model model = Model.defaultExtractor()) {
 *   for (Triple triple : model.extract("Marie Curie was born in Warsaw.").triples()) {
 *     System.out.println(triple.subject().text() + " | " + triple.relation());
 *   }
 * }
 * }</pre>
 *
 * <p>A call that fails throws {@link RelataException}, and one on a closed model {@link
 * IllegalStateException}.
 */
public final class Model implements AutoCloseable {
  private interface Source {
    int open(Pointer config, long[] model, long[] error);
  }

  private final OpenModel model;
  private final String fingerprint;
  private final String info;
  private final Cleaner.Cleanable free;
  // Calls hold this for reading, and close for writing.
  private final ReadWriteLock using = new ReentrantReadWriteLock();
  private boolean isClosed;

  private Model(Config config, Source source) {
    Library.load();
    long[] address = new long[1];
    try (var c = config.toC()) {
      Calls.check(e -> source.open(c.pointer(), address, e));
    }
    Pointer handle = new Pointer(address[0]);
    model = new OpenModel(handle);
    fingerprint = Calls.fromC(Abi.relata_model_fingerprint(handle));
    info = Calls.fromC(Abi.relata_model_info(handle));
    free = Calls.CLEANER.register(this, model::release);
  }

  /** Opens the built-in English extractor. */
  public static Model defaultExtractor() {
    return defaultExtractor(Config.DEFAULT);
  }

  /** Opens the built-in English extractor. */
  public static Model defaultExtractor(Config config) {
    return new Model(config, Abi::relata_model_open_default_extractor);
  }

  /** Opens the built-in English scorer. */
  public static Model defaultScorer() {
    return defaultScorer(Config.DEFAULT);
  }

  /** Opens the built-in English scorer. */
  public static Model defaultScorer(Config config) {
    return new Model(config, Abi::relata_model_open_default_scorer);
  }

  /** Opens a .relata file. */
  public static Model open(Path path) {
    return open(path, Config.DEFAULT);
  }

  /** Opens a .relata file. */
  public static Model open(Path path, Config config) {
    byte[] name = Calls.toC(path.toFile().getPath());
    return new Model(config, (c, model, e) -> Abi.relata_model_open(name, c, model, e));
  }

  /** Opens a .relata file that is in memory, as from a jar. The bytes are not kept. */
  public static Model fromBytes(byte[] file, Config config) {
    return new Model(
        config, (c, model, e) -> Abi.relata_model_open_memory(file, file.length, c, model, e));
  }

  /** Returns the names of the relations. For a scorer, the first is NA. */
  public List<String> relations() {
    return model.relations().names;
  }

  /** Returns the names of the entity types. */
  public List<String> types() {
    return model.types().names;
  }

  /** Returns what changes whenever the model does. An index made with another is stale. */
  public String fingerprint() {
    return fingerprint;
  }

  /** Returns the manifest, with the device, thread count and runtime in use, as a JSON object. */
  public String info() {
    return info;
  }

  /** Finds the entities and triples of one text, of any length up to 64 MiB of UTF-8. */
  public Extraction extract(String text) {
    return extract(text, Options.DEFAULT);
  }

  /** Finds the entities and triples of one text, of any length up to 64 MiB of UTF-8. */
  public Extraction extract(String text, Options options) {
    return extractBatch(List.of(text), options).get(0).orThrow();
  }

  /** Extracts on all workers. A bad text gets its own {@link Extraction#error}. */
  public List<Extraction> extractBatch(List<String> texts) {
    return extractBatch(texts, Options.DEFAULT);
  }

  /** Extracts on all workers. A bad text gets its own {@link Extraction#error}. */
  public List<Extraction> extractBatch(List<String> texts, Options options) {
    return use(open -> new ExtractCall(open).extract(texts, options));
  }

  /** Relates the caller's entities in place of the model's own. The result keeps their order. */
  public Extraction relate(String text, List<GivenEntity> entities) {
    return relate(text, entities, Options.DEFAULT);
  }

  /** Relates the caller's entities in place of the model's own. The result keeps their order. */
  public Extraction relate(String text, List<GivenEntity> entities, Options options) {
    return relateBatch(List.of(new Document(text, entities)), options).get(0).orThrow();
  }

  /** Relates on all workers. A bad document gets its own {@link Extraction#error}. */
  public List<Extraction> relateBatch(List<Document> documents) {
    return relateBatch(documents, Options.DEFAULT);
  }

  /** Relates on all workers. A bad document gets its own {@link Extraction#error}. */
  public List<Extraction> relateBatch(List<Document> documents, Options options) {
    return use(open -> new ExtractCall(open).relate(List.copyOf(documents), options));
  }

  /** Groups instances by their pair of entity ids, and scores each bag. Needs a scorer. */
  public Scores score(List<Instance> instances) {
    return score(instances, Options.DEFAULT);
  }

  /** Groups instances by their pair of entity ids, and scores each bag. Needs a scorer. */
  public Scores score(List<Instance> instances, Options options) {
    return use(open -> new ScoreCall(open).score(List.copyOf(instances), options));
  }

  /** Starts empty bags, which turn a corpus into ranked facts. Needs a scorer. */
  public Bags bags() {
    return use(Bags::new);
  }

  /** Returns the terms to index what this model found under, in the order of their evidence. */
  public List<Term> indexTerms(Extraction found) {
    return indexTerms(found, List.of());
  }

  /** Also indexes each of the entities under the caller's id for it, unless that is null. */
  public List<Term> indexTerms(Extraction found, List<String> ids) {
    return use(open -> SearchCalls.indexTerms(open, found, new ArrayList<>(ids)));
  }

  /** Returns the one term that finds such triples. A relation that the model lacks is an error. */
  public String queryTerm(Query query) {
    return use(open -> SearchCalls.queryTerm(open, query));
  }

  /**
   * Waits for the calls that are running, and frees the model, or leaves that to the last of its
   * {@link Bags}. It may be called more than once.
   */
  @Override
  public void close() {
    using.writeLock().lock();
    try {
      isClosed = true;
      free.clean();
    } finally {
      using.writeLock().unlock();
    }
  }

  private <T> T use(Function<OpenModel, T> call) {
    using.readLock().lock();
    try {
      if (isClosed) {
        throw new IllegalStateException("the model is closed");
      }
      return call.apply(model);
    } finally {
      using.readLock().unlock();
      Reference.reachabilityFence(this);
    }
  }
}
