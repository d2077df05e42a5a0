package relata;

import java.io.Serializable;

/**
 * A passage that carried a {@link Fact}. Its spans are into its document.
 *
 * @param document the id of its document
 * @param text as the document has it
 * @param span where the text is
 * @param subject where it names the subject
 * @param object where it names the object
 * @param weight its share of the bag's attention for the relation
 * @param instance null, or the number of an instance, whose strings and spans are empty
 */
public record Quote(
    String document, String text, Span span, Span subject, Span object, float weight, Long instance)
    implements Serializable {}
