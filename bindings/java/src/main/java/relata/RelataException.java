package relata;

/** A failure, with a message that names its cause. */
public final class RelataException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Status status;

  RelataException(Status status, String message) {
    super(message);
    this.status = status;
  }

  /** Returns what went wrong. */
  public Status status() {
    return status;
  }
}
