package relata;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Ranking bags. */
final class RankCall {
  private final OpenModel model;
  private final ByteBuffer facts;
  private final ByteBuffer quotes;
  private final ByteBuffer text;
  // By their starts. Many facts quote one sentence, and share it here as they do in the library.
  private final Map<Long, String> strings = new HashMap<>();

  private RankCall(OpenModel model, Calls.Handle result) {
    this.model = model;
    facts = result.array(Abi::relata_facts_records, Abi.FACT_BYTES);
    quotes = result.array(Abi::relata_facts_quotes, Abi.QUOTE_BYTES);
    text = result.array(Abi::relata_facts_text, 1);
  }

  static List<Fact> rank(Pointer bags, OpenModel model, Options options) {
    try (var c = options.toC();
        var result = new Calls.Handle(Abi.relata_facts_new(), Abi::relata_facts_free)) {
      Calls.check(e -> Abi.relata_bags_rank(bags, c.pointer(), result.pointer(), e));
      return new RankCall(model, result).readFacts();
    }
  }

  private List<Fact> readFacts() {
    var all = new ArrayList<Fact>();
    while (facts.hasRemaining()) {
      Party subject = readParty();
      Party object = readParty();
      all.add(
          new Fact(
              subject,
              model.relations().names.get(facts.getInt()),
              object,
              facts.getFloat(),
              readScoreIfAny(),
              readScoreIfAny(),
              facts.getLong(),
              readQuotes((int) facts.getLong(), (int) facts.getLong())));
    }
    return List.copyOf(all);
  }

  private Party readParty() {
    String id = readString(facts);
    String name = readString(facts);
    EntityType type = EntityType.read(facts, model.types());
    return new Party(id, name, type.name(), type.typedBy());
  }

  private Float readScoreIfAny() {
    float score = facts.getFloat();
    return score < 0 ? null : score;
  }

  private List<Quote> readQuotes(int first, int count) {
    quotes.position(first * Abi.QUOTE_BYTES);
    Quote[] evidence = new Quote[count];
    for (int i = 0; i < count; i++) {
      String document = readString(quotes);
      String passage = readString(quotes);
      long number = quotes.getLong();
      evidence[i] =
          new Quote(
              document,
              passage,
              readSpan(),
              readSpan(),
              readSpan(),
              quotes.getFloat(),
              quotes.getInt() == 0 ? null : number);
    }
    return List.of(evidence);
  }

  private Span readSpan() {
    return new Span(quotes.getInt(), quotes.getInt());
  }

  private String readString(ByteBuffer record) {
    long start = record.getLong();
    long end = start + record.getLong();
    return strings.computeIfAbsent(start, unread -> Calls.text(text, start, end));
  }
}
