import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Optional;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;

/** A file's lines as documents, with no ending or byte order mark. Their ids are FILE:NUMBER. */
final class Lines implements Iterator<Input> {
  private static final ByteBuffer MARK = UTF_8.encode(Character.toString(0xfeff));
  // A line that is cut here is still too long, so it is refused.
  private static final int MOST_READ = Input.MOST_BYTES + 8;

  private final String file;
  private final LineReader reader;
  private final Text line = new Text();
  private long number;
  private boolean hasFailed;
  private Optional<Input> ahead;

  Lines(String file, InputStream bytes) {
    this.file = file;
    reader = new LineReader(bytes, new byte[] {'\n'});
    ahead = read();
  }

  @Override
  public boolean hasNext() {
    return ahead.isPresent();
  }

  @Override
  public Input next() {
    Input document = ahead.orElseThrow();
    ahead = read();
    return document;
  }

  private Optional<Input> read() {
    String id = file + ":" + ++number;
    try {
      if (hasFailed || reader.readLine(line, MOST_READ) == 0) {
        IOUtils.closeStream(reader);
        return Optional.empty();
      }
      var bytes = ByteBuffer.wrap(line.getBytes(), 0, line.getLength());
      return Optional.of(Input.decode(id, bare(bytes)));
    } catch (IOException e) {
      hasFailed = true;
      return Optional.of(new Input(id, null, "the rest of the file cannot be read: " + e));
    }
  }

  private static ByteBuffer bare(ByteBuffer line) {
    int size = line.limit();
    if (size >= MARK.limit() && line.slice(0, MARK.limit()).equals(MARK)) {
      line.position(MARK.limit());
    }
    return size > 0 && line.get(size - 1) == '\r' ? line.limit(size - 1) : line;
  }
}
