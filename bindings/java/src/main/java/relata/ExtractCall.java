package relata;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Extracting triples from a batch of documents. */
final class ExtractCall {
  private final OpenModel model;
  private final List<String> texts = new ArrayList<>();
  private final Strings strings = new Strings();
  private final Failures failures = new Failures();

  ExtractCall(OpenModel model) {
    this.model = model;
  }

  List<Extraction> extract(List<String> documents, Options options) {
    documents.forEach(this::add);
    try (var c = options.toC();
        var result = newResult()) {
      Calls.check(
          e ->
              Abi.relata_model_extract(
                  model.handle(),
                  strings.text(),
                  strings.size(),
                  strings.offsets(),
                  strings.count(),
                  c.pointer(),
                  result.pointer(),
                  e));
      return read(result);
    }
  }

  List<Extraction> relate(List<Document> documents, Options options) {
    int count = documents.stream().mapToInt(document -> document.entities().size()).sum();
    IntBuffer entities = IntBuffer.allocate(count * (Abi.ENTITY_BYTES / Integer.BYTES));
    long[] offsets = new long[documents.size() + 1];
    for (Document document : documents) {
      int item = add(document.text());
      for (GivenEntity given : document.entities()) {
        int type = failures.typeIndex(model.types(), given.type(), item);
        entities.put(given.start()).put(given.end()).put(type).put(0);
      }
      offsets[item + 1] = offsets[item] + document.entities().size();
    }
    try (var c = options.toC();
        var result = newResult()) {
      Calls.check(
          e ->
              Abi.relata_model_relate(
                  model.handle(),
                  strings.text(),
                  strings.size(),
                  strings.offsets(),
                  strings.count(),
                  entities.array(),
                  count,
                  offsets,
                  c.pointer(),
                  result.pointer(),
                  e));
      return read(result);
    }
  }

  private int add(String text) {
    texts.add(text);
    return strings.add(text);
  }

  private static Calls.Handle newResult() {
    return new Calls.Handle(Abi.relata_extraction_new(), Abi::relata_extraction_free);
  }

  private List<Extraction> read(Calls.Handle result) {
    var errors =
        failures.with(
            result.array(Abi::relata_extraction_statuses, Abi.STATUS_BYTES),
            document -> Abi.relata_extraction_message(result.pointer(), document));
    ByteBuffer documents = result.array(Abi::relata_extraction_documents, Abi.DOCUMENT_BYTES);
    ByteBuffer entities = result.array(Abi::relata_extraction_entities, Abi.ENTITY_BYTES);
    ByteBuffer typedBy = result.array(Abi::relata_extraction_typed_by, Integer.BYTES);
    ByteBuffer triples = result.array(Abi::relata_extraction_triples, Abi.TRIPLE_BYTES);
    var all = new ArrayList<Extraction>(texts.size());
    for (String text : texts) {
      int firstEntity = (int) documents.getLong();
      entities.position(firstEntity * Abi.ENTITY_BYTES);
      typedBy.position(firstEntity * Integer.BYTES);
      List<Entity> mentions = readEntities(entities, typedBy, documents.getLong(), text);
      triples.position((int) documents.getLong() * Abi.TRIPLE_BYTES);
      List<Triple> facts = readTriples(triples, documents.getLong(), mentions);
      all.add(new Extraction(text, mentions, facts, Optional.ofNullable(errors.get(all.size()))));
    }
    return List.copyOf(all);
  }

  private List<Entity> readEntities(
      ByteBuffer records, ByteBuffer typedBy, long count, String text) {
    var entities = new ArrayList<Entity>();
    for (int index = 0; index < count; index++) {
      int start = records.getInt();
      int end = records.getInt();
      String type = model.types().names.get(records.getInt());
      float score = records.getFloat();
      TypedBy source = TypedBy.of(typedBy.getInt());
      entities.add(new Entity(index, text.substring(start, end), start, end, type, score, source));
    }
    return entities;
  }

  private List<Triple> readTriples(ByteBuffer records, long count, List<Entity> entities) {
    var triples = new ArrayList<Triple>();
    while (triples.size() < count) {
      Entity subject = entities.get(records.getInt());
      String relation = model.relations().names.get(records.getInt());
      triples.add(
          new Triple(subject, relation, entities.get(records.getInt()), records.getFloat()));
    }
    return triples;
  }
}
