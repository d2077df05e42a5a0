package relata;

import com.sun.jna.Pointer;
import java.lang.ref.Reference;

/** Stops calls, from any thread. It needs no closing. */
public final class Cancel {
  private final Pointer handle;

  /** Makes a token that has not been triggered. */
  public Cancel() {
    Library.load();
    Pointer token = Abi.relata_cancel_new();
    Calls.CLEANER.register(this, () -> Abi.relata_cancel_free(token));
    handle = token;
  }

  /** Makes every call that holds this token throw {@link Status#CANCELLED}, now and later. */
  public void trigger() {
    Abi.relata_cancel_trigger(handle);
    Reference.reachabilityFence(this);
  }

  void addTo(Pointer options) {
    Calls.check(e -> Abi.relata_options_set_cancel(options, handle, e));
    Reference.reachabilityFence(this);
  }
}
