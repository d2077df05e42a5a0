package relata;

/** Where an entity's type came from. */
public enum TypedBy {
  /** It was given with the entity. */
  CALLER,
  /** The gazetteer lists the entity's name. */
  GAZETTEER,
  /** An extractor or a tagger read it from the text. */
  TAGGER,
  /** Nothing typed the entity, so it has the model's "other" type. */
  OTHER;

  private static final TypedBy[] ALL = values();

  /** The C ABI numbers them in this order from 0, and a newer library may have more. */
  static TypedBy of(int code) {
    return code < ALL.length ? ALL[code] : OTHER;
  }
}
