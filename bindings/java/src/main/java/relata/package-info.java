/**
 * Turns text into (subject, relation, object) facts, inside your own process. Start at {@link
 * relata.Model}.
 *
 * <p>Spans are {@code String} indices. Results are immutable, and outlive their model.
 */
package relata;
