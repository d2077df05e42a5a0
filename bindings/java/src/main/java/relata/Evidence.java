package relata;

/**
 * A sentence that carried a relation's score.
 *
 * @param relation one of the model's relations
 * @param score the bag's score for that relation
 * @param instance an index into the call's instances
 * @param weight the instance's share of the bag's attention for that relation
 */
public record Evidence(String relation, float score, long instance, float weight) {}
