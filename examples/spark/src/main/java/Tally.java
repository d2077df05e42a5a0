import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import org.apache.spark.TaskContext;

/** What became of one task's documents. */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1;
  // The rest go to the executor's log, so that they cannot fill the driver's memory.
  private static final int MOST_MESSAGES = 100;

  long documents;
  long bytes;
  private long failed;
  private final int partition = TaskContext.getPartitionId();
  private final ArrayList<String> messages = new ArrayList<>();

  void fail(String id, String why) {
    String message = "skipped " + id + ": " + why;
    if (++failed <= MOST_MESSAGES) {
      messages.add(message);
    } else {
      System.err.println(message);
    }
  }

  static void report(List<Tally> attempts, long facts) {
    // A task that ran again, as when its executor was lost, counts once.
    var byPartition = new TreeMap<Integer, Tally>();
    attempts.forEach(tally -> byPartition.put(tally.partition, tally));
    Collection<Tally> tallies = byPartition.values();
    tallies.forEach(tally -> tally.messages.forEach(System.err::println));
    System.out.printf(
        "documents=%s failed=%s shuffled_bytes=%s facts=%s%n",
        tallies.stream().mapToLong(tally -> tally.documents).sum(),
        tallies.stream().mapToLong(tally -> tally.failed).sum(),
        tallies.stream().mapToLong(tally -> tally.bytes).sum(),
        facts);
  }
}
