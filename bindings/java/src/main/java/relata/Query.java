package relata;

/**
 * Asks for triples. Null stands for any subject, relation or object, but one of them is needed.
 *
 * @param subject a name, in any case, spacing or Unicode form
 * @param relation one of the model's relations
 * @param object a name
 * @param subjectIsId whether the subject is an exact id, which the caller or the gazetteer gave
 * @param objectIsId whether the object is
 */
public record Query(
    String subject, String relation, String object, boolean subjectIsId, boolean objectIsId) {
  /** Asks by names, as in {@code new Query(null, "employer", "Sony")}. */
  public Query(String subject, String relation, String object) {
    this(subject, relation, object, false, false);
  }
}
