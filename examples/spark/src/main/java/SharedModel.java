import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;
import org.slf4j.LoggerFactory;
import relata.Config;
import relata.Model;

/** An executor's one model. Its tasks share it, and it stays open until the executor ends. */
final class SharedModel {
  private static Model model;

  private SharedModel() {}

  /** Sends the job's files to every executor. */
  static void ship(JavaSparkContext spark, Arguments job) {
    Stream.of(job.gazetteer, job.model).filter(Objects::nonNull).forEach(spark::addFile);
  }

  static synchronized Model get(Arguments job) {
    if (model == null) {
      // The executor may have only some of its machine's cores.
      int cores = SparkEnv.get().conf().getInt("spark.executor.cores", 0);
      Config config = Config.DEFAULT.withThreads(cores);
      if (job.gazetteer != null) {
        config = config.withGazetteer(shipped(job.gazetteer));
      }
      model =
          job.model == null ? Model.defaultScorer(config) : Model.open(shipped(job.model), config);
      LoggerFactory.getLogger(SharedModel.class).info("opened the model {}", model.fingerprint());
    }
    return model;
  }

  private static Path shipped(String file) {
    return Path.of(SparkFiles.get(file.substring(file.lastIndexOf('/') + 1)));
  }
}
