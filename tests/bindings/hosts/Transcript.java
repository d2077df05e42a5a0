import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import relata.Bag;
import relata.Entity;
import relata.Extraction;
import relata.GivenEntity;
import relata.Instance;
import relata.Mention;
import relata.Model;
import relata.Query;
import relata.Triple;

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
        bag.evidence()
            .forEach(e -> say("evidence", e.relation(), e.score(), e.instance(), e.weight()));
      }
    }
  }

  private void printExtraction(Extraction found) {
    say("document");
    found.entities().forEach(e -> say("entity", e.text(), e.start(), e.end(), e.type(), e.score()));
    found
        .triples()
        .forEach(
            t -> say("triple", t.subject().index(), t.relation(), t.object().index(), t.score()));
  }

  private void say(Object... fields) {
    out.println(joined(fields));
  }

  private static String joined(Object[] fields) {
    return Stream.of(fields)
        .map(field -> field instanceof Float score ? Float.floatToIntBits(score) : field)
        .map(String::valueOf)
        .collect(Collectors.joining(" "));
  }
}
