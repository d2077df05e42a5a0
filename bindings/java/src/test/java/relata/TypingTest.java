package relata;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static relata.Checks.assertFails;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TypingTest {
  private static final String CURIE = "Marie Curie was born in Warsaw.";
  private static final Instance UNTYPED =
      new Instance(CURIE, Mention.named("Marie Curie"), Mention.named("Warsaw"));

  @TempDir private Path folder;

  private Config withGazetteer(String rows) throws IOException {
    Path table = Files.writeString(folder.resolve("names.tsv"), "name\ttype\tid\n" + rows);
    return Config.DEFAULT.withGazetteer(table);
  }

  private static List<EntityType> typesWith(Config config) {
    try (Model model = Model.defaultScorer(config)) {
      Bag bag = model.score(List.of(UNTYPED)).bags().get(0);
      return List.of(bag.headType(), bag.tailType());
    }
  }

  @Test
  void entitiesSayWhereTheirTypesCameFrom() throws IOException {
    var given = List.of(new GivenEntity(0, 11, "PER"), new GivenEntity(24, 30, null));
    try (Model model = Model.defaultExtractor(withGazetteer("Warsaw\tLOC\tQ270\n"))) {
      List<Document> documents =
          List.of(new Document(CURIE, List.of(given.get(1))), new Document(CURIE, given));
      assertEquals(
          List.of(TypedBy.CALLER, TypedBy.GAZETTEER),
          model.relateBatch(documents).get(1).entities().stream().map(Entity::typedBy).toList());
      assertEquals(TypedBy.TAGGER, model.extract(CURIE).entities().get(0).typedBy());
    }
  }

  @Test
  void taggerTypesWhatTheGazetteerDoesNot() throws IOException {
    Config config = withGazetteer("Warsaw\tLOC\tQ270\n");
    var warsaw = new EntityType("LOC", TypedBy.GAZETTEER);
    assertEquals(List.of(new EntityType("NONE", TypedBy.OTHER), warsaw), typesWith(config));
    var tagged = List.of(new EntityType("PER", TypedBy.TAGGER), warsaw);
    assertEquals(tagged, typesWith(config.withTagger(Path.of("../../models/extractor.relata"))));
    Config missing = config.withTagger(Path.of("no.relata"));
    assertFails(Status.IO, "no.relata", () -> typesWith(missing));
    assertEquals(tagged, typesWith(missing.withDefaultTagger()));
  }

  @Test
  void mappedLabelsMeanTheModelsTypes() throws IOException {
    Config config = withGazetteer("Marie Curie\tchemist\tQ7186\nWarsaw\tcity\tQ270\n");
    Config mapped = config.withMappedType("chemist", "PER").withMappedType("city", "LOC");
    try (Model model = Model.defaultScorer(mapped);
        Bags bags = model.bags()) {
      bags.addDocuments(List.of(new RawDocument("curie", CURIE)));
      Fact born = bags.rank().get(0);
      assertEquals(new Party("Q7186", "Marie Curie", "PER", TypedBy.GAZETTEER), born.subject());
      assertEquals(new Party("Q270", "Warsaw", "LOC", TypedBy.GAZETTEER), born.object());
    }
    assertFails(Status.INPUT, "\"chemist\"", () -> typesWith(config));
    assertFails(Status.ARGUMENT, "TOWN", () -> typesWith(mapped.withMappedType("city", "TOWN")));
  }

  @Test
  void hardFilterRulesOutWhatTheTypesCannotHave() {
    var dateIsBorn =
        List.of(
            new Instance(CURIE, UNTYPED.head().withType("TIME"), UNTYPED.tail().withType("LOC")));
    Options soft = Options.DEFAULT.withThreshold(0).withRelations("place of birth");
    Options hard = soft.withHardFilter(true);
    try (Model model = Model.defaultScorer();
        Bags bags = model.bags()) {
      assertTrue(model.score(dateIsBorn, soft).bags().get(0).evidence().get(0).score() > 1e-3);
      assertTrue(model.score(dateIsBorn, hard).bags().get(0).scores().get("place of birth") < 1e-9);
      bags.addInstances(dateIsBorn, 0);
      assertEquals(List.of(), bags.rank(hard));
      assertEquals(1, bags.rank(hard.withHardFilter(false)).size());
    }
  }
}
