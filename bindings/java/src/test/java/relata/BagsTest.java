package relata;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static relata.Checks.assertFails;
import static relata.Checks.together;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

class BagsTest {
  private static final double TOLERANCE = 1e-5;
  private static final String BORN = "Marie Curie was born in Warsaw.";
  private static final String LEFT = "Marie Curie left Warsaw in 1891.";
  private static final RawDocument CURIE = new RawDocument("a", BORN);
  private static final RawDocument AGAIN = new RawDocument("b", LEFT + " " + BORN);
  private static final RawDocument STAFF =
      new RawDocument("c🎧", "🎧 Notes\n\nZoë Marsh, a 🦊 fan, works for Sony. She likes it.");
  private static final Model SCORER = Model.defaultScorer();

  private static Bags bagsOf(RawDocument... documents) {
    Bags bags = SCORER.bags();
    assertEquals(Map.of(), bags.addDocuments(List.of(documents)));
    return bags;
  }

  private static List<Fact> factsOf(RawDocument... documents) {
    try (Bags bags = bagsOf(documents)) {
      return bags.rank();
    }
  }

  private static Fact find(List<Fact> facts, String relation) {
    return facts.stream().filter(fact -> fact.relation().equals(relation)).findFirst().get();
  }

  private static String slice(String text, Span span) {
    return text.substring(span.start(), span.end());
  }

  private static List<Object> withoutScores(Fact fact) {
    var quotes =
        fact.evidence().stream()
            .map(q -> List.of(q.document(), q.text(), q.span(), q.subject(), q.object()));
    return List.of(
        fact.subject(), fact.relation(), fact.object(), fact.sentences(), quotes.toList());
  }

  private static void assertSameFacts(List<Fact> expected, List<Fact> actual) {
    assertFalse(expected.isEmpty());
    assertEquals(
        expected.stream().map(BagsTest::withoutScores).toList(),
        actual.stream().map(BagsTest::withoutScores).toList());
    for (int i = 0; i < expected.size(); i++) {
      assertEquals(expected.get(i).score(), actual.get(i).score(), TOLERANCE);
    }
  }

  @Test
  void mergingInAnyOrderEqualsOnePass() {
    List<Fact> onePass = factsOf(CURIE, AGAIN, STAFF);
    try (Bags a = bagsOf(CURIE);
        Bags b = bagsOf(AGAIN);
        Bags c = bagsOf(STAFF)) {
      for (var order : List.of(List.of(a, b, c), List.of(c, b, a), List.of(b, a, c, a, b))) {
        try (Bags merged = SCORER.bags();
            Bags loaded = SCORER.bags()) {
          order.forEach(merged::merge);
          order.forEach(bags -> loaded.load(bags.save()));
          assertSameFacts(onePass, merged.rank());
          assertSameFacts(onePass, loaded.rank());
        }
      }
      assertSameFacts(factsOf(CURIE), a.rank());
    }
  }

  @Test
  void partsRankedApartEqualOnePass() {
    try (Bags a = bagsOf(CURIE, STAFF);
        Bags b = bagsOf(AGAIN);
        Bags all = bagsOf(CURIE, AGAIN, STAFF)) {
      List<Fact> facts = new ArrayList<>();
      long pairs = 0;
      for (int part = 0; part < 5; part++) {
        try (Bags own = SCORER.bags()) {
          own.load(b.saveParts(5).get(part));
          own.load(a.saveParts(5).get(part));
          assertTrue(own.pairs() < all.pairs());
          pairs += own.pairs();
          facts.addAll(own.rank());
        }
      }
      facts.sort(Comparator.comparing(Fact::score).reversed());
      assertSameFacts(all.rank(), facts);
      assertEquals(all.pairs(), pairs);
      assertFails(Status.ARGUMENT, "from 1 to 65536", () -> a.saveParts(0));
      assertFails(Status.ARGUMENT, "from 1 to 65536", () -> a.saveParts(-1));
    }
  }

  @Test
  void repeatedSentenceCountsOnce() {
    Fact born = find(factsOf(new RawDocument("z", BORN), CURIE, CURIE), "place of birth");
    assertEquals(1, born.sentences());
    assertEquals(List.of("a"), born.evidence().stream().map(Quote::document).toList());
    assertEquals(2, find(factsOf(CURIE, AGAIN), "place of birth").sentences());
  }

  @Test
  void evidenceSlicesTheString() {
    Fact works = find(factsOf(STAFF), "employer");
    Quote quote = works.evidence().get(0);
    assertEquals(new Party("zoë_marsh", "Zoë Marsh", "PER", TypedBy.TAGGER), works.subject());
    assertEquals(STAFF.id(), quote.document());
    assertEquals("Zoë Marsh, a 🦊 fan, works for Sony.", quote.text());
    assertEquals(quote.text(), slice(STAFF.text(), quote.span()));
    assertEquals("Zoë Marsh", slice(STAFF.text(), quote.subject()));
    assertEquals("Sony", slice(STAFF.text(), quote.object()));
    assertNull(quote.instance());
    assertTrue(works.bagScore() > 0 && works.tripleScore() > 0);
  }

  @Test
  void instancesRankWithTheScoresThatScoreGives() {
    Mention curie = Mention.named("Marie Curie").withType("PER").withId("Q7186");
    Mention warsaw = Mention.named("Warsaw").withType("LOC");
    List<Instance> instances =
        List.of(
            new Instance(LEFT, curie, warsaw),
            new Instance(BORN, curie, Mention.named("Paris")),
            new Instance(BORN, curie, warsaw));
    Bag scored = SCORER.score(instances).bags().get(0);
    long first = 1L << 40;
    try (Bags bags = SCORER.bags()) {
      var rejected = bags.addInstances(instances, first);
      assertEquals(Set.of(1), rejected.keySet());
      assertTrue(rejected.get(1).getMessage().contains("Paris"));
      List<Fact> facts = bags.rank(Options.DEFAULT.withThreshold(0));
      assertEquals(SCORER.relations().size() - 1, facts.size());
      for (Fact fact : facts) {
        assertEquals(scored.scores().get(fact.relation()), fact.score(), TOLERANCE);
        assertEquals(fact.score(), fact.bagScore());
        assertNull(fact.tripleScore());
      }
      Fact best = facts.get(0);
      assertEquals(new Party("Q7186", "Q7186", "PER", TypedBy.CALLER), best.subject());
      assertEquals(first + 2, best.evidence().get(0).instance());
      assertEquals(scored.evidence().get(0).weight(), best.evidence().get(0).weight(), TOLERANCE);
    }
  }

  @Test
  void damagedBytesAreRefusedAndChangeNothing() {
    try (Bags bags = bagsOf(CURIE);
        Bags other = bagsOf(STAFF)) {
      byte[] before = bags.save();
      byte[] saved = other.save();
      byte[] flipped = saved.clone();
      flipped[flipped.length / 2] ^= 1;
      for (byte[] bad : List.of(new byte[0], Arrays.copyOf(saved, saved.length - 1), flipped)) {
        assertFails(Status.INPUT, "bags", () -> bags.load(bad));
        assertArrayEquals(before, bags.save());
      }
    }
  }

  @Test
  void badDocumentFailsAlone() {
    String half = "🦊".substring(0, 1);
    try (Bags bags = SCORER.bags()) {
      var rejected =
          bags.addDocuments(
              List.of(
                  new RawDocument("text", STAFF.text() + half),
                  CURIE,
                  new RawDocument(half, LEFT),
                  new RawDocument("huge", "é".repeat(33 << 20))));
      assertEquals(Set.of(0, 2, 3), rejected.keySet());
      assertEquals("the text has a lone surrogate", rejected.get(0).getMessage());
      assertEquals("the id has a lone surrogate", rejected.get(2).getMessage());
      assertEquals(Status.TOO_LARGE, rejected.get(3).status());
      assertEquals(Map.of(), bags.addDocuments(List.of()));
      assertSameFacts(factsOf(CURIE), bags.rank());
    }
  }

  @Test
  void factsSurviveSerialization() throws Exception {
    List<Fact> facts = factsOf(CURIE, STAFF);
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(facts);
    }
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      assertEquals(facts, in.readObject());
    }
  }

  @Test
  void bagsOutliveTheirModel() {
    Model model = Model.defaultScorer();
    try (Bags bags = model.bags()) {
      model.close();
      assertThrows(IllegalStateException.class, model::bags);
      var chemist = new Instance(BORN, Mention.at(0, 11).withType("CHEMIST"), Mention.at(24, 30));
      assertTrue(bags.addInstances(List.of(chemist), 0).get(0).getMessage().contains("CHEMIST"));
      bags.addDocuments(List.of(CURIE));
      assertSameFacts(factsOf(CURIE), bags.rank());
    }
  }

  @Test
  void wrongCallsNameTheirCause() {
    Cancel cancel = new Cancel();
    cancel.trigger();
    Options cancelled = Options.DEFAULT.withCancel(cancel);
    try (Model extractor = Model.defaultExtractor();
        Model tiny = Model.open(Path.of("../../tests/fixtures/format-1/pcnn-gat.relata"));
        Bags foreign = tiny.bags();
        Bags bags = bagsOf(CURIE)) {
      assertFails(Status.ARGUMENT, "CGRE", extractor::bags);
      assertFails(Status.ARGUMENT, "another model", () -> bags.merge(foreign));
      assertFails(Status.ARGUMENT, "themselves", () -> bags.merge(bags));
      assertFails(Status.CANCELLED, "cancel", () -> bags.addDocuments(List.of(STAFF), cancelled));
      assertFails(Status.CANCELLED, "cancel", () -> bags.load(bags.save(), cancelled));
      assertFails(Status.CANCELLED, "cancel", () -> bags.rank(cancelled));
      Bags closed = SCORER.bags();
      closed.close();
      assertThrows(IllegalStateException.class, () -> bags.merge(closed));
      assertSameFacts(factsOf(CURIE), bags.rank());
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void threadsAddAndMergeBothWaysAtOnce() throws Exception {
    try (Bags a = bagsOf(CURIE);
        Bags b = bagsOf(STAFF)) {
      var threads = new AtomicInteger();
      together(
          8,
          () -> {
            Bags into = threads.getAndIncrement() % 2 == 0 ? a : b;
            into.addDocuments(List.of(AGAIN));
            for (int round = 0; round < 500; round++) {
              into.merge(into == a ? b : a);
            }
            return into.rank();
          });
      assertSameFacts(factsOf(CURIE, AGAIN, STAFF), a.rank());
      assertSameFacts(a.rank(), b.rank());
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void closingBagsInUseGivesResultsOrSaysThatTheyAreClosed() throws Exception {
    for (int round = 0; round < 20; round++) {
      Bags bags = bagsOf(CURIE);
      List<Fact> serial = bags.rank();
      CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS).execute(bags::close);
      Executable untilClosed =
          () -> {
            while (true) {
              try (Bags copy = SCORER.bags()) {
                copy.merge(bags);
                assertEquals(serial, bags.rank());
              }
            }
          };
      together(8, () -> assertThrows(IllegalStateException.class, untilClosed));
      bags.close();
    }
  }
}
