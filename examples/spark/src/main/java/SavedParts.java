import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.Queue;
import org.apache.spark.util.CollectionAccumulator;
import relata.Bags;
import relata.RawDocument;
import scala.Tuple2;

/**
 * The saved bags of one task's documents, each part after its number. Bags are flushed once they
 * are large, so the task's memory does not follow the size of its input.
 */
final class SavedParts implements Iterator<Tuple2<Integer, byte[]>> {
  private static final int BATCH_CHARS = 1 << 20;
  private static final int BATCH_DOCUMENTS = 4096;

  private final Iterator<Input> documents;
  private final Arguments job;
  private final int parts;
  private final CollectionAccumulator<Tally> tallies;
  private final Tally tally = new Tally();
  private final Queue<Tuple2<Integer, byte[]>> flushed = new ArrayDeque<>();

  SavedParts(
      Iterator<Input> documents, Arguments job, int parts, CollectionAccumulator<Tally> tallies) {
    this.documents = documents;
    this.job = job;
    this.parts = parts;
    this.tallies = tallies;
  }

  @Override
  public boolean hasNext() {
    return !flushed.isEmpty() || documents.hasNext();
  }

  @Override
  public Tuple2<Integer, byte[]> next() {
    if (flushed.isEmpty() && documents.hasNext()) {
      fillAndFlush();
    }
    return flushed.remove();
  }

  private void fillAndFlush() {
    try (Bags bags = SharedModel.get(job).bags()) {
      while (documents.hasNext() && bags.pairs() < job.flushPairs) {
        addBatch(bags);
      }
      for (byte[] part : bags.saveParts(parts)) {
        flushed.add(new Tuple2<>(flushed.size(), part));
        tally.bytes += part.length;
      }
    }
    if (!documents.hasNext()) {
      tallies.add(tally);
    }
  }

  private void addBatch(Bags bags) {
    var batch = new ArrayList<RawDocument>();
    int chars = 0;
    while (documents.hasNext() && chars < BATCH_CHARS && batch.size() < BATCH_DOCUMENTS) {
      Input input = documents.next();
      tally.documents++;
      if (input.fault() != null) {
        tally.fail(input.id(), input.fault());
      } else {
        batch.add(new RawDocument(input.id(), input.text()));
        chars += input.text().length();
      }
    }
    bags.addDocuments(batch).forEach((i, e) -> tally.fail(batch.get(i).id(), e.getMessage()));
  }
}
