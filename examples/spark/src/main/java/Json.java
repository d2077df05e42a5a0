import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import relata.Fact;
import relata.Party;
import relata.Quote;
import relata.Span;

/** A fact as {@code relata facts} writes it, except that offsets count UTF-16 units and say so. */
final class Json {
  private Json() {}

  static String line(Fact fact) {
    ObjectNode line = JsonNodeFactory.instance.objectNode();
    put(line.putObject("subject"), fact.subject());
    line.put("relation", fact.relation());
    put(line.putObject("object"), fact.object());
    line.put("score", fact.score());
    line.put("bag_score", fact.bagScore()).put("triple_score", fact.tripleScore());
    line.put("sentences", fact.sentences());
    ArrayNode evidence = line.putArray("evidence");
    fact.evidence().forEach(quote -> put(evidence.addObject(), quote));
    return line.toString();
  }

  private static void put(ObjectNode node, Party party) {
    node.put("id", party.id()).put("name", party.name()).put("type", party.type());
    node.put("typed_by", party.typedBy().name().toLowerCase(Locale.ROOT));
  }

  private static void put(ObjectNode node, Quote quote) {
    node.put("document", quote.document());
    put(node, quote.span());
    node.put("text", quote.text());
    put(node.putObject("subject"), quote.subject());
    put(node.putObject("object"), quote.object());
    node.put("weight", quote.weight());
  }

  private static void put(ObjectNode node, Span span) {
    node.put("start_utf16", span.start()).put("end_utf16", span.end());
  }
}
