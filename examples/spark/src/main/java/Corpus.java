import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;
import scala.Tuple2;

/**
 * Reads a corpus from any of Hadoop's file systems, with the ids that {@code relata facts} gives.
 * Spark's own readers do not number lines, and silently alter bytes that are not UTF-8.
 */
final class Corpus {
  private Corpus() {}

  static JavaRDD<Input> read(JavaSparkContext spark, String corpus, boolean lines, int parts)
      throws IOException {
    var root = new Path(corpus);
    FileSystem system = root.getFileSystem(spark.hadoopConfiguration());
    var files = new ArrayList<Tuple2<String, Path>>();
    list(system, corpus, system.getFileStatus(root), files);
    var conf = spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration()));
    JavaRDD<Input> documents =
        spark
            .parallelize(files, parts)
            .flatMap(file -> documentsOf(file._1(), file._2(), lines, conf.value().value()));
    // One task numbers a file's lines, and all of them share the work.
    return lines ? documents.repartition(parts) : documents;
  }

  private static void list(
      FileSystem system, String id, FileStatus entry, List<Tuple2<String, Path>> files)
      throws IOException {
    if (!entry.isDirectory()) {
      files.add(new Tuple2<>(id, entry.getPath()));
      return;
    }
    FileStatus[] shown =
        system.listStatus(entry.getPath(), path -> !path.getName().startsWith("."));
    Arrays.sort(shown);
    for (FileStatus child : shown) {
      list(system, (id.endsWith("/") ? id : id + "/") + child.getPath().getName(), child, files);
    }
  }

  private static Iterator<Input> documentsOf(
      String id, Path file, boolean lines, Configuration conf) {
    try {
      if (lines) {
        return new Lines(id, open(file, conf));
      }
      try (InputStream bytes = open(file, conf)) {
        var text = ByteBuffer.wrap(bytes.readNBytes(Input.MOST_BYTES + 1));
        return List.of(Input.decode(id, text)).iterator();
      }
    } catch (IOException e) {
      return List.of(new Input(id, null, e.toString())).iterator();
    }
  }

  private static InputStream open(Path file, Configuration conf) throws IOException {
    FileSystem system = file.getFileSystem(conf);
    // Its search for a checksum file fails on a name with a colon.
    InputStream bytes = (system instanceof LocalFileSystem own ? own.getRaw() : system).open(file);
    CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(file);
    return codec == null ? bytes : codec.createInputStream(bytes);
  }
}
