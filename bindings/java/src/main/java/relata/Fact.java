package relata;

import java.io.Serializable;
import java.util.List;

/**
 * What a whole corpus says of two entities. What it lacks is null, since an {@code Optional} cannot
 * be serialized.
 *
 * @param subject the head of its bag
 * @param relation one of the model's relations
 * @param object the tail of its bag
 * @param score from 0 to 1: the two scores below, together
 * @param bagScore the scorer's, or null if no sentence names both entities
 * @param tripleScore the extractor's best, times those of the two mentions, or null if it did not
 *     find this triple
 * @param sentences the distinct sentences that name both entities, and at least 1
 * @param evidence one to three passages, the best first
 */
public record Fact(
    Party subject,
    String relation,
    Party object,
    float score,
    Float bagScore,
    Float tripleScore,
    long sentences,
    List<Quote> evidence)
    implements Serializable {
  /** Copies the list. */
  public Fact {
    evidence = List.copyOf(evidence);
  }
}
