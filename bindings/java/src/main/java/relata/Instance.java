package relata;

/**
 * A sentence that names two entities.
 *
 * @param text the sentence
 * @param head the subject
 * @param tail the object
 */
public record Instance(String text, Mention head, Mention tail) {}
