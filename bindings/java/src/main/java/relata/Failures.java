package relata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** The items of a batch that failed alone. */
final class Failures {
  private static final byte[] NOT_UTF8 = {-1};

  private final Map<Integer, RelataException> errors = new TreeMap<>();

  /** An unknown type gets an index past the types, so that the library fails its item alone. */
  int typeIndex(Labels types, String name, int item) {
    try {
      return name == null ? Abi.NONE : types.index(name);
    } catch (RelataException unknown) {
      errors.putIfAbsent(item, unknown);
      return types.names.size();
    }
  }

  /** A lone surrogate gives bytes that are not UTF-8, so that the library fails its item alone. */
  byte[] exactUtf8(String string, String what, int item) {
    if (string.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      return string.getBytes(UTF_8);
    }
    errors.putIfAbsent(item, new RelataException(Status.INPUT, what + " has a lone surrogate"));
    return NOT_UTF8;
  }

  /** Adds the library's failures to those above, which know their cause better. */
  Map<Integer, RelataException> with(ByteBuffer statuses, IntFunction<Pointer> message) {
    for (int item = 0; statuses.hasRemaining(); item++) {
      int status = statuses.getInt();
      if (status != 0) {
        errors.computeIfAbsent(
            item, i -> new RelataException(Status.of(status), Calls.fromC(message.apply(i))));
      }
    }
    return Collections.unmodifiableMap(errors);
  }
}
