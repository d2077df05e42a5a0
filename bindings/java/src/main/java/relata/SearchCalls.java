package relata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Terms for a search index, and for its queries. */
final class SearchCalls {
  private SearchCalls() {}

  static List<Term> indexTerms(OpenModel model, Extraction found, List<String> ids) {
    int entityCount = found.entities().size();
    if (!ids.isEmpty() && ids.size() != entityCount) {
      throw new RelataException(
          Status.ARGUMENT, "there are " + ids.size() + " ids for " + entityCount + " entities");
    }
    var strings = new Strings();
    ids.forEach(id -> strings.add(Objects.requireNonNullElse(id, "")));
    byte[] text = found.text().getBytes(UTF_8);
    try (var c = Options.DEFAULT.toC();
        var result = new Calls.Handle(Abi.relata_terms_new(), Abi::relata_terms_free)) {
      Calls.check(
          e ->
              Abi.relata_model_index_terms(
                  model.handle(),
                  text,
                  text.length,
                  entityRecords(model, found.entities()),
                  entityCount,
                  tripleRecords(model, found.triples()),
                  found.triples().size(),
                  strings.text(),
                  strings.size(),
                  ids.isEmpty() ? null : strings.offsets(),
                  c.pointer(),
                  result.pointer(),
                  e));
      return read(result);
    }
  }

  static String queryTerm(OpenModel model, Query query) {
    int flags =
        (query.subjectIsId() ? Abi.SUBJECT_IS_ID : 0) | (query.objectIsId() ? Abi.OBJECT_IS_ID : 0);
    byte[] term = new byte[Abi.TERM_SIZE];
    Calls.check(
        e ->
            Abi.relata_model_query_term(
                model.handle(),
                orAny(query.subject()),
                orAny(query.relation()),
                orAny(query.object()),
                flags,
                term,
                e));
    return Native.toString(term, UTF_8);
  }

  private static byte[] orAny(String text) {
    return text == null ? null : Calls.toC(text);
  }

  private static int[] entityRecords(OpenModel model, List<Entity> entities) {
    IntBuffer records = IntBuffer.allocate(entities.size() * (Abi.ENTITY_BYTES / Integer.BYTES));
    for (Entity entity : entities) {
      records.put(entity.start()).put(entity.end()).put(model.types().index(entity.type()));
      records.put(Float.floatToIntBits(entity.score()));
    }
    return records.array();
  }

  private static int[] tripleRecords(OpenModel model, List<Triple> triples) {
    IntBuffer records = IntBuffer.allocate(triples.size() * (Abi.TRIPLE_BYTES / Integer.BYTES));
    for (Triple triple : triples) {
      records.put(triple.subject().index()).put(model.relations().index(triple.relation()));
      records.put(triple.object().index()).put(Float.floatToIntBits(triple.score()));
    }
    return records.array();
  }

  private static List<Term> read(Calls.Handle result) {
    ByteBuffer records = result.array(Abi::relata_terms_records, Abi.TERM_BYTES);
    ByteBuffer texts = result.array(Abi::relata_terms_text, 1);
    var terms = new ArrayList<Term>();
    while (records.hasRemaining()) {
      long start = records.getLong();
      String text = Calls.text(texts, start, start + records.getInt());
      terms.add(new Term(text, records.getInt(), records.getInt(), records.getInt()));
    }
    return List.copyOf(terms);
  }
}
