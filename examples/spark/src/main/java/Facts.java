import java.io.IOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Iterator;
import org.apache.hadoop.fs.Path;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.CollectionAccumulator;
import relata.Bags;
import relata.Fact;
import scala.Tuple2;

/**
 * Turns a corpus into ranked facts, with Spark.
 *
 * <pre>spark-submit facts.jar CORPUS OUTPUT</pre>
 *
 * <p>Each task fills bags from its documents, and saves them in parts. A pair of entities is in the
 * same part whichever task saves it, so one shuffle brings all that is known of it to one task,
 * which ranks it. OUTPUT is a folder of JSON Lines, the best fact first.
 */
public final class Facts {
  private static final int PARTS_PER_CORE = 4;
  private static final Comparator<Fact> BEST_FIRST =
      Comparator.comparing(Fact::score, Comparator.reverseOrder())
          .thenComparing(fact -> fact.subject().id())
          .thenComparing(fact -> fact.object().id())
          .thenComparing(Fact::relation);

  private Facts() {}

  private static void run(JavaSparkContext spark, Arguments job) throws IOException {
    // Spark would only find this out once the work is done.
    var output = new Path(job.output);
    if (output.getFileSystem(spark.hadoopConfiguration()).exists(output)) {
      throw new IOException(job.output + " exists already");
    }
    SharedModel.ship(spark, job);
    int parts = job.parts != null ? job.parts : PARTS_PER_CORE * spark.defaultParallelism();
    CollectionAccumulator<Tally> tallies = spark.sc().collectionAccumulator();

    JavaRDD<Fact> facts =
        Corpus.read(spark, job.corpus, job.lines, parts)
            .mapPartitionsToPair(documents -> new SavedParts(documents, job, parts, tallies))
            .partitionBy(new HashPartitioner(parts))
            .values()
            .mapPartitions(saved -> rank(saved, job))
            // Sorting reads them twice.
            .persist(StorageLevel.DISK_ONLY());
    long count = facts.count();
    facts
        .mapToPair(fact -> new Tuple2<>(fact, null))
        .sortByKey((Comparator<Fact> & Serializable) (a, b) -> BEST_FIRST.compare(a, b))
        .keys()
        .map(Json::line)
        .saveAsTextFile(job.output);
    Tally.report(tallies.value(), count);
  }

  private static Iterator<Fact> rank(Iterator<byte[]> saved, Arguments job) {
    try (Bags bags = SharedModel.get(job).bags()) {
      saved.forEachRemaining(bags::load);
      return bags.rank(job.options()).iterator();
    }
  }

  /** Writes the facts, and prints a summary. */
  public static void main(String[] arguments) {
    Arguments job;
    try {
      job = new Arguments(arguments);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n" + Arguments.USAGE);
      System.exit(2);
      return;
    }
    // Kryo, which a cluster may have as its default, cannot serialize records.
    var conf = new SparkConf().set("spark.serializer", JavaSerializer.class.getName());
    try (var spark = new JavaSparkContext(conf.setAppName("relata facts"))) {
      run(spark, job);
    } catch (IOException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }
}
