package relata;

import com.sun.jna.Pointer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;

/** Saving bags. */
final class SaveCall {
  private SaveCall() {}

  static List<byte[]> save(Pointer bags, int count) {
    try (var result = new Calls.Handle(Abi.relata_saved_new(), Abi::relata_saved_free)) {
      Calls.check(e -> Abi.relata_bags_save(bags, count, result.pointer(), e));
      // Not as a buffer, which the parts together may be too large for.
      Pointer bytes = Abi.relata_saved_bytes(result.pointer(), null);
      LongBuffer offsets = result.array(Abi::relata_saved_offsets, Long.BYTES).asLongBuffer();
      var parts = new ArrayList<byte[]>(count);
      for (int part = 0; part < count; part++) {
        long size = offsets.get(part + 1) - offsets.get(part);
        if (size > Integer.MAX_VALUE - Long.BYTES) {
          throw new RelataException(Status.TOO_LARGE, "a part has over 2 GiB; save more parts");
        }
        parts.add(bytes.getByteArray(offsets.get(part), (int) size));
      }
      return List.copyOf(parts);
    }
  }
}
