package relata;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A batch's strings as the library takes them: one buffer, and the offsets that cut it. */
final class Strings {
  private final List<byte[]> strings = new ArrayList<>();
  private long size;

  /** Returns its index. A lone surrogate becomes one "?", so that spans still fit the string. */
  int add(String string) {
    return add(string.getBytes(UTF_8));
  }

  int add(byte[] bytes) {
    size += bytes.length;
    if (size > Integer.MAX_VALUE - Long.BYTES) {
      throw new RelataException(Status.TOO_LARGE, "the batch has over 2 GiB of text; split it");
    }
    strings.add(bytes);
    return strings.size() - 1;
  }

  int addUnlessNull(String string) {
    return string == null ? Abi.NONE : add(string);
  }

  int count() {
    return strings.size();
  }

  long size() {
    return size;
  }

  byte[] text() {
    var text = ByteBuffer.allocate((int) size);
    strings.forEach(text::put);
    return text.array();
  }

  long[] offsets() {
    long[] offsets = new long[count() + 1];
    for (int i = 0; i < count(); i++) {
      offsets[i + 1] = offsets[i] + strings.get(i).length;
    }
    return offsets;
  }
}
