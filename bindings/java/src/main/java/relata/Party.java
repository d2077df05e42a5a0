package relata;

import java.io.Serializable;

/**
 * The subject or the object of a {@link Fact}.
 *
 * @param id the caller's or the gazetteer's, or else one made of its name
 * @param name its usual name in the document of the best evidence; for an instance, its id
 * @param type its type in the best evidence
 * @param typedBy where that came from
 */
public record Party(String id, String name, String type, TypedBy typedBy) implements Serializable {}
