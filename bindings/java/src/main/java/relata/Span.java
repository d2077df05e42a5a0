package relata;

import java.io.Serializable;

/**
 * A part of a document, in {@code String} indices.
 *
 * @param start where it starts
 * @param end just past its end
 */
public record Span(int start, int end) implements Serializable {}
