package relata;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;

/** Scoring a batch of instances. */
final class ScoreCall {
  private final OpenModel model;
  private final Strings strings = new Strings();
  private final Failures failures = new Failures();

  ScoreCall(OpenModel model) {
    this.model = model;
  }

  Scores score(List<Instance> instances, Options options) {
    int[] records = InstanceRecords.write(instances, model.types(), strings, failures);
    try (var c = options.toC();
        var result = new Calls.Handle(Abi.relata_scores_new(), Abi::relata_scores_free)) {
      Calls.check(
          e ->
              Abi.relata_model_score(
                  model.handle(),
                  strings.text(),
                  strings.size(),
                  strings.offsets(),
                  strings.count(),
                  records,
                  instances.size(),
                  c.pointer(),
                  result.pointer(),
                  e));
      var rejected =
          failures.with(
              result.array(Abi::relata_scores_statuses, Abi.STATUS_BYTES),
              instance -> Abi.relata_scores_message(result.pointer(), instance));
      return new Scores(readBags(result), rejected);
    }
  }

  private List<Bag> readBags(Calls.Handle result) {
    ByteBuffer records = result.array(Abi::relata_scores_bags, Abi.BAG_BYTES);
    ByteBuffer ids = result.array(Abi::relata_scores_ids, 1);
    ByteBuffer types = result.array(Abi::relata_scores_types, Abi.ENTITY_TYPE_BYTES);
    FloatBuffer values = result.array(Abi::relata_scores_values, Float.BYTES).asFloatBuffer();
    ByteBuffer evidence = result.array(Abi::relata_scores_evidence, Abi.EVIDENCE_BYTES);
    var bags = new ArrayList<Bag>();
    while (records.hasRemaining()) {
      String head = Calls.text(ids, records.getLong(), records.getLong());
      String tail = Calls.text(ids, records.getLong(), records.getLong());
      long sentences = records.getLong();
      float[] scores = new float[model.relations().names.size()];
      values.get(scores);
      evidence.position((int) records.getLong() * Abi.EVIDENCE_BYTES);
      List<Evidence> sources = readEvidence(evidence, (int) records.getLong(), scores);
      EntityType headType = EntityType.read(types, model.types());
      EntityType tailType = EntityType.read(types, model.types());
      var byRelation = model.relations().with(scores);
      bags.add(new Bag(head, tail, sentences, byRelation, sources, headType, tailType));
    }
    return List.copyOf(bags);
  }

  private List<Evidence> readEvidence(ByteBuffer records, int count, float[] scores) {
    Evidence[] evidence = new Evidence[count];
    for (int i = 0; i < count; i++) {
      long instance = records.getLong();
      int relation = records.getInt();
      String name = model.relations().names.get(relation);
      evidence[i] = new Evidence(name, scores[relation], instance, records.getFloat());
    }
    return List.of(evidence);
  }
}
