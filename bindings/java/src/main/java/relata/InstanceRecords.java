package relata;

import java.nio.IntBuffer;
import java.util.List;

/** Instances as the library takes them. */
final class InstanceRecords {
  private InstanceRecords() {}

  /** Returns records that refer to what it adds to {@code strings}. */
  static int[] write(List<Instance> instances, Labels types, Strings strings, Failures failures) {
    IntBuffer records = IntBuffer.allocate(instances.size() * (Abi.INSTANCE_BYTES / Integer.BYTES));
    int item = 0;
    for (Instance instance : instances) {
      records.put(strings.add(instance.text()));
      for (Mention mention : List.of(instance.head(), instance.tail())) {
        records.put(strings.addUnlessNull(mention.id())).put(strings.addUnlessNull(mention.name()));
        records.put(mention.start()).put(mention.end());
        records.put(failures.typeIndex(types, mention.type(), item));
      }
      item++;
    }
    return records.array();
  }
}
