package relata;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The entities and triples of one text.
 *
 * @param text the text
 * @param entities every mention: in the order of the text, or in the order given
 * @param triples each (subject text, relation, object text) once, at its best-scoring mentions
 * @param error in a batch, why this text has no entities and no triples
 */
public record Extraction(
    String text, List<Entity> entities, List<Triple> triples, Optional<RelataException> error) {
  /** Copies the lists. */
  public Extraction {
    entities = List.copyOf(entities);
    triples = List.copyOf(triples);
  }

  /** Returns a copy with only some of the triples, as for {@link Model#indexTerms}. */
  public Extraction filter(Predicate<Triple> keep) {
    return new Extraction(text, entities, triples.stream().filter(keep).toList(), error);
  }

  Extraction orThrow() {
    if (error.isPresent()) {
      throw error.get();
    }
    return this;
  }
}
