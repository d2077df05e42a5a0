import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import relata.Bag;
import relata.Bags;
import relata.Entity;
import relata.EntityType;
import relata.Extraction;
import relata.Fact;
import relata.GivenEntity;
import relata.Instance;
import relata.Mention;
import relata.Model;
import relata.Party;
import relata.Query;
import relata.Quote;
import relata.RawDocument;
import relata.Span;
import relata.Triple;
import relata.TypedBy;

/** Prints what ../transcript.rs describes. */
record Transcript(PrintStream out) {
  void print(Model model, List<String> texts) {
    var instances = new ArrayList<Instance>();
    for (Extraction found : model.extractBatch(texts)) {
      printExtraction(found);
      var given = new ArrayList<GivenEntity>();
      var ids = new ArrayList<String>();
      for (Entity entity : found.entities()) {
        given.add(0, new GivenEntity(entity.start(), entity.end(), entity.type()));
        ids.add(entity.index() % 2 == 0 ? entity.text() : null);
      }
      printExtraction(model.relate(found.text(), given));
      model
          .indexTerms(found, ids)
          .forEach(t -> say("term", t.text(), t.triple(), t.start(), t.end()));
      for (Triple triple : found.triples()) {
        Entity head = triple.subject();
        String tail = triple.object().text();
        say(
            "query",
            model.queryTerm(new Query(head.text(), triple.relation(), null)),
            model.queryTerm(new Query(null, null, tail, false, true)));
        instances.add(
            new Instance(
                found.text(),
                Mention.at(head.start(), head.end()).withType(head.type()),
                Mention.named(tail).withId(tail)));
      }
    }
    try (Model scorer = Model.defaultScorer()) {
      for (Bag bag : scorer.score(instances).bags()) {
        say(
            "bag",
            bag.head(),
            bag.tail(),
            bag.sentences(),
            joined(bag.scores().values().toArray()));
        EntityType head = bag.headType();
        EntityType tail = bag.tailType();
        say("types", head.name(), head.typedBy(), tail.name(), tail.typedBy());
        bag.evidence()
            .forEach(e -> say("evidence", e.relation(), e.score(), e.instance(), e.weight()));
      }
      printFacts(scorer, texts, instances);
    }
  }

  private void printFacts(Model scorer, List<String> texts, List<Instance> instances) {
    var documents = new ArrayList<RawDocument>();
    for (String text : texts) {
      documents.add(new RawDocument(String.valueOf(documents.size()), text));
    }
    try (Bags added = scorer.bags();
        Bags loaded = scorer.bags()) {
      added.addDocuments(documents);
      added.addInstances(instances, 0);
      added.saveParts(3).forEach(loaded::load);
      say("pairs", loaded.pairs());
      loaded.rank().forEach(this::printFact);
    }
  }

  private void printFact(Fact f) {
    say("fact", f.relation(), f.score(), f.bagScore(), f.tripleScore(), f.sentences());
    for (Party party : List.of(f.subject(), f.object())) {
      say("party", party.id(), party.name(), party.type(), party.typedBy());
    }
    for (Quote quote : f.evidence()) {
      say("quote", quote.document(), quote.text(), quote.weight(), quote.instance());
      for (Span span : List.of(quote.span(), quote.subject(), quote.object())) {
        say("span", span.start(), span.end());
      }
    }
  }

  private void printExtraction(Extraction found) {
    say("document");
    for (Entity e : found.entities()) {
      say("entity", e.text(), e.start(), e.end(), e.type(), e.typedBy(), e.score());
    }
    found
        .triples()
        .forEach(
            t -> say("triple", t.subject().index(), t.relation(), t.object().index(), t.score()));
  }

  private void say(Object... fields) {
    out.println(joined(fields));
  }

  private static String joined(Object[] fields) {
    return Stream.of(fields).map(Transcript::written).collect(Collectors.joining(" "));
  }

  private static String written(Object field) {
    if (field instanceof Float score) {
      return String.valueOf(Float.floatToIntBits(score));
    }
    if (field instanceof TypedBy typedBy) {
      return typedBy.name().toLowerCase(Locale.ROOT);
    }
    return field == null ? "-" : field.toString();
  }
}
