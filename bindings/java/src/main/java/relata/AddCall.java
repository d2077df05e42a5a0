package relata;

import com.sun.jna.Pointer;
import java.util.List;
import java.util.Map;

/** Adding a batch of documents or instances to bags. */
final class AddCall {
  private interface Adder {
    int add(Pointer options, Pointer report, long[] error);
  }

  private final Pointer bags;
  private final Options options;
  private final Strings strings = new Strings();
  private final Failures failures = new Failures();

  AddCall(Pointer bags, Options options) {
    this.bags = bags;
    this.options = options;
  }

  Map<Integer, RelataException> documents(List<RawDocument> documents) {
    var ids = new Strings();
    for (RawDocument document : documents) {
      int item = strings.count();
      // Quotes give both back, so neither may be altered.
      ids.add(failures.exactUtf8(document.id(), "the id", item));
      strings.add(failures.exactUtf8(document.text(), "the text", item));
    }
    return rejectedBy(
        (c, report, e) ->
            Abi.relata_bags_add_documents(
                bags,
                strings.text(),
                strings.size(),
                strings.offsets(),
                strings.count(),
                ids.text(),
                ids.size(),
                ids.offsets(),
                c,
                report,
                e));
  }

  Map<Integer, RelataException> instances(List<Instance> instances, long first, Labels types) {
    int[] records = InstanceRecords.write(instances, types, strings, failures);
    return rejectedBy(
        (c, report, e) ->
            Abi.relata_bags_add_instances(
                bags,
                strings.text(),
                strings.size(),
                strings.offsets(),
                strings.count(),
                records,
                instances.size(),
                first,
                c,
                report,
                e));
  }

  private Map<Integer, RelataException> rejectedBy(Adder adder) {
    try (var c = options.toC();
        var report = new Calls.Handle(Abi.relata_report_new(), Abi::relata_report_free)) {
      Calls.check(e -> adder.add(c.pointer(), report.pointer(), e));
      return failures.with(
          report.array(Abi::relata_report_statuses, Abi.STATUS_BYTES),
          item -> Abi.relata_report_message(report.pointer(), item));
    }
  }
}
