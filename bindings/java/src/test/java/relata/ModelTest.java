package relata;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static relata.Checks.assertFails;
import static relata.Checks.together;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

class ModelTest {
  private static final String CURIE = "Marie Curie was born in Warsaw.";
  private static final Path TINY = Path.of("../../tests/fixtures/format-1/rrc-tiny.relata");
  private static final Model EXTRACTOR = Model.defaultExtractor();

  @Test
  void modelOpensFromMemoryAndSaysWhatItIs() throws Exception {
    try (Model model = Model.fromBytes(Files.readAllBytes(TINY), Config.DEFAULT.withThreads(3))) {
      assertEquals(List.of("PER", "LOC"), model.types());
      assertEquals(64, model.fingerprint().length());
      assertTrue(model.info().contains("\"threads\":3"));
    }
  }

  @Test
  void failureToOpenNamesItsCause() {
    assertFails(Status.IO, "no.relata", () -> Model.open(Path.of("no.relata")));
    assertFails(
        Status.MODEL, "not a relata model", () -> Model.fromBytes(new byte[0], Config.DEFAULT));
    assertFails(
        Status.IO,
        "no.tsv",
        () -> Model.open(TINY, Config.DEFAULT.withGazetteer(Path.of("no.tsv"))));
    assertFails(Status.ARGUMENT, "NUL", () -> Model.open(TINY, Config.DEFAULT.withDevice("cpu\0")));
  }

  @Test
  void spansAreStringIndicesEvenAfterLoneSurrogatesAndNuls() {
    for (String before : List.of("🦊", "\0", "🦊".substring(0, 1), "🦊".substring(1) + "\0🦊")) {
      Entity zoe = EXTRACTOR.extract(before + " Zoë Marsh founded Kestrel Labs.").entities().get(0);
      assertEquals(
          new Entity(0, "Zoë Marsh", before.length() + 1, before.length() + 10, "PER", zoe.score()),
          zoe);
    }
  }

  @Test
  void badTextThrowsAloneAndFailsAloneInBatch() {
    String huge = "é".repeat(33 << 20);
    assertFails(Status.TOO_LARGE, "64 MiB", () -> EXTRACTOR.extract(huge));
    List<Extraction> all = EXTRACTOR.extractBatch(List.of(huge, "", CURIE));
    assertEquals(
        List.of(true, false, false), all.stream().map(found -> found.error().isPresent()).toList());
    assertEquals("place of birth", all.get(2).triples().get(0).relation());
    assertEquals(List.of(), EXTRACTOR.extractBatch(List.of()));
  }

  @Test
  void optionsApplyToOneCall() {
    Options spouses = Options.DEFAULT.withThreshold(0).withRelations("spouse");
    assertEquals(2, EXTRACTOR.extract(CURIE, spouses).triples().size());
    assertFails(
        Status.ARGUMENT,
        "\"épouse\"",
        () -> EXTRACTOR.extract(CURIE, spouses.withRelations("épouse")));
  }

  @Test
  @Timeout(20)
  void anotherThreadCancelsLongCall() {
    Cancel cancel = new Cancel();
    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(cancel::trigger);
    List<String> texts = Collections.nCopies(100_000, CURIE);
    assertFails(
        Status.CANCELLED,
        "cancelled",
        () -> EXTRACTOR.extractBatch(texts, Options.DEFAULT.withCancel(cancel)));
  }

  @Test
  void badGivenEntityFailsItsDocumentAlone() {
    var warsaw = new GivenEntity(24, 30, null);
    List<Extraction> all =
        EXTRACTOR.relateBatch(
            List.of(
                new Document(CURIE, List.of(new GivenEntity(0, 11, "CHEMIST"))),
                new Document(CURIE, List.of(warsaw, new GivenEntity(0, 11, "PER")))));
    assertFails(Status.INPUT, "unknown type \"CHEMIST\"", all.get(0)::orThrow);
    assertEquals(1, all.get(1).triples().get(0).subject().index());
    assertFails(Status.INPUT, "past the end", () -> EXTRACTOR.relate("Ines", List.of(warsaw)));
  }

  @Test
  void badInstanceIsLeftOutAndScoresOutliveTheirModel() {
    Mention warsaw = Mention.named("Warsaw").withType("LOC");
    Scores scores;
    try (Model scorer = Model.defaultScorer()) {
      scores =
          scorer.score(
              List.of(
                  new Instance(CURIE, Mention.at(0, 11).withType("CHEMIST"), warsaw),
                  new Instance(CURIE, Mention.at(0, 11).withType("PER").withId("Qé"), warsaw)));
    }
    assertTrue(scores.rejected().get(0).getMessage().contains("CHEMIST"));
    Bag bag = scores.bags().get(0);
    assertEquals(List.of("Qé", "warsaw"), List.of(bag.head(), bag.tail()));
    assertEquals(
        new Evidence("place of birth", bag.scores().get("place of birth"), 1, 1),
        bag.evidence().get(0));
    assertEquals(Map.copyOf(bag.scores()), bag.scores());
  }

  @Test
  void queryFindsItsTerm() {
    Extraction found = EXTRACTOR.extract(CURIE);
    List<String> terms =
        EXTRACTOR.indexTerms(found, Arrays.asList("Q7186", null)).stream().map(Term::text).toList();
    Predicate<Query> finds = query -> terms.contains(EXTRACTOR.queryTerm(query));
    assertTrue(finds.test(new Query("Q7186", null, "warsaw", true, false)));
    assertFalse(finds.test(new Query("Q7186", null, null)));
    assertFails(
        Status.INPUT, "\"birthplace\"", () -> finds.test(new Query(null, "birthplace", null)));
    assertFails(
        Status.ARGUMENT,
        "1 ids for 2 entities",
        () -> EXTRACTOR.indexTerms(found, List.of("Q7186")));
    assertEquals(List.of(), EXTRACTOR.indexTerms(found.filter(triple -> false)));
  }

  @Test
  void eightThreadsGetTheSerialResults() throws Exception {
    List<String> texts = List.of(CURIE, "Tariq Osei works for Sony.");
    List<Extraction> serial = EXTRACTOR.extractBatch(texts);
    together(
        8,
        () -> {
          for (int round = 0; round < 20; round++) {
            assertEquals(serial, EXTRACTOR.extractBatch(texts));
          }
          return null;
        });
  }

  @Test
  @Timeout(60)
  void closingModelInUseGivesResultsOrSaysThatItIsClosed() throws Exception {
    for (int round = 0; round < 20; round++) {
      Model model = Model.open(TINY);
      Extraction serial = model.extract(CURIE);
      CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS).execute(model::close);
      Executable untilClosed =
          () -> {
            while (true) {
              assertEquals(serial, model.extract(CURIE));
            }
          };
      together(32, () -> assertThrows(IllegalStateException.class, untilClosed));
      model.close();
    }
  }
}
