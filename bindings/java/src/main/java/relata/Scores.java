package relata;

import java.util.List;
import java.util.Map;

/**
 * The result of {@link Model#score}.
 *
 * @param bags in the order that they first appear
 * @param rejected the instances that were left out, by index
 */
public record Scores(List<Bag> bags, Map<Integer, RelataException> rejected) {}
