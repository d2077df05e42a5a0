package relata;

/**
 * A relation between two mentions.
 *
 * @param subject one of its extraction's entities
 * @param relation one of the model's relations
 * @param object one of its extraction's entities
 * @param score from 0 to 1
 */
public record Triple(Entity subject, String relation, Entity object, float score) {}
