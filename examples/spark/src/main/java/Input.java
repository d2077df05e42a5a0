import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** A document's text, or else why it could not be read. */
record Input(String id, String text, String fault) implements Serializable {
  static final int MOST_BYTES = 64 << 20;

  static Input decode(String id, ByteBuffer bytes) {
    if (bytes.remaining() > MOST_BYTES) {
      return new Input(id, null, "it is over 64 MiB");
    }
    try {
      return new Input(id, UTF_8.newDecoder().decode(bytes).toString(), null);
    } catch (CharacterCodingException e) {
      return new Input(id, null, "it is not UTF-8");
    }
  }
}
