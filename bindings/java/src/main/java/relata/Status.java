package relata;

/** What went wrong. */
public enum Status {
  /** The call itself is wrong, or is for the other kind of model. */
  ARGUMENT,
  /** A text, span, label or table cannot be used. */
  INPUT,
  /** A text is over 64 MiB. */
  TOO_LARGE,
  /** A file cannot be read. */
  IO,
  /** The model file is damaged, or of a newer format. */
  MODEL,
  /** No usable ONNX Runtime or relata library was found. */
  RUNTIME,
  /** The device that was asked for is not available. */
  DEVICE,
  /** The call's {@link Cancel} token was triggered. */
  CANCELLED,
  /** ONNX Runtime or relata failed on a valid call. */
  INTERNAL;

  /** The C ABI numbers them in this order from 1, and a newer library may have more. */
  static Status of(int code) {
    return code <= values().length ? values()[code - 1] : INTERNAL;
  }
}
