package relata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Pointer;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** What every call to the C ABI needs. */
final class Calls {
  /** Frees what a user did not close. */
  static final Cleaner CLEANER = Cleaner.create();

  /** A handle that lasts for one call. */
  record Handle(Pointer pointer, Consumer<Pointer> free) implements AutoCloseable {
    /** Returns this once it is set up, or frees it. */
    Handle setUp(Consumer<Pointer> steps) {
      try {
        steps.accept(pointer);
        return this;
      } catch (RuntimeException e) {
        close();
        throw e;
      }
    }

    /** Returns an array that this result owns, and which lasts as long as it does. */
    ByteBuffer array(BiFunction<Pointer, long[], Pointer> getter, int recordBytes) {
      long[] count = new long[1];
      Pointer first = getter.apply(pointer, count);
      if (first == null) {
        return ByteBuffer.allocate(0);
      }
      return first.getByteBuffer(0, count[0] * recordBytes).order(ByteOrder.nativeOrder());
    }

    @Override
    public void close() {
      free.accept(pointer);
    }
  }

  private Calls() {}

  /** Calls a function with the place for its error, and throws that error. */
  static void check(ToIntFunction<long[]> function) {
    long[] address = new long[1];
    if (function.applyAsInt(address) != 0) {
      try (var error = new Handle(new Pointer(address[0]), Abi::relata_error_free)) {
        Status status = Status.of(Abi.relata_error_status(error.pointer()));
        throw new RelataException(status, fromC(Abi.relata_error_message(error.pointer())));
      }
    }
  }

  /** Refuses a NUL, at which C would cut the text short. */
  static byte[] toC(String text) {
    if (text.indexOf(0) >= 0) {
      throw new RelataException(Status.ARGUMENT, "a name or a path holds a NUL");
    }
    return (text + '\0').getBytes(UTF_8);
  }

  static String fromC(Pointer text) {
    return text.getString(0, UTF_8.name());
  }

  static String text(ByteBuffer utf8, long start, long end) {
    byte[] bytes = new byte[(int) (end - start)];
    utf8.get((int) start, bytes);
    return new String(bytes, UTF_8);
  }
}
