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
 */
public record Entity(int index, String text, int start, int end, String type, float score) {}
