package relata;

import java.util.List;
import java.util.Map;

/**
 * What the sentences about one ordered pair of entities say.
 *
 * @param head the subject's id
 * @param tail the object's id
 * @param sentences the number of instances
 * @param scores for each relation, in the model's order; they do not sum to 1
 * @param evidence for the best relation other than NA, then any others above the threshold: up to
 *     three sentences each, the heaviest first
 * @param headType the subject's, in the sentence that the best relation weighs most
 * @param tailType the object's, in that sentence
 */
public record Bag(
    String head,
    String tail,
    long sentences,
    Map<String, Float> scores,
    List<Evidence> evidence,
    EntityType headType,
    EntityType tailType) {
  /** Makes a bag whose types are null. */
  public Bag(
      String head,
      String tail,
      long sentences,
      Map<String, Float> scores,
      List<Evidence> evidence) {
    this(head, tail, sentences, scores, evidence, null, null);
  }
}
