package relata;

import java.io.Serializable;

/**
 * A text to add to {@link Bags}, which find its entities.
 *
 * @param id what evidence knows it by
 * @param text of any length up to 64 MiB of UTF-8
 */
public record RawDocument(String id, String text) implements Serializable {}
