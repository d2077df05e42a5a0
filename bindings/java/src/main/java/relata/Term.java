package relata;

/**
 * A token for a search index.
 *
 * @param text to be indexed as it is; it has no white space
 * @param triple an index into the extraction's triples
 * @param start where its evidence starts: at the triple's first mention
 * @param end just past the triple's last mention
 */
public record Term(String text, int triple, int start, int end) {}
