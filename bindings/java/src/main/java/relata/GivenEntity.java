package relata;

/**
 * An entity that the caller has already found.
 *
 * @param start where it starts
 * @param end just past its end
 * @param type one of the model's types, or null to have it looked up
 */
public record GivenEntity(int start, int end, String type) {}
