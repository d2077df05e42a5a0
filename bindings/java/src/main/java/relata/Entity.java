package relata;

/**
 * One mention of an entity.
 *
 * @param index its place among its extraction's entities
 * @param text {@code substring(start, end)} of its document
 * @param start where it starts
 * @param end just past its end
 * @param type one of the model's types
 * @param score from 0 to 1
 * @param typedBy where its type came from
 */
public record Entity(
    int index, String text, int start, int end, String type, float score, TypedBy typedBy) {
  /** Makes an entity as {@link Model#extract} finds it: typed by {@link TypedBy#TAGGER}. */
  public Entity(int index, String text, int start, int end, String type, float score) {
    this(index, text, start, end, type, score, TypedBy.TAGGER);
  }
}
