package relata;

import com.sun.jna.Pointer;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What a call needs of a model. A {@link Model} and its {@link Bags} own it together, since bags
 * ask it about unknown labels.
 */
final class OpenModel {
  private final Pointer handle;
  private final Labels relations;
  private final Labels types;
  private final AtomicInteger owners = new AtomicInteger(1);

  OpenModel(Pointer handle) {
    this.handle = handle;
    relations = Labels.relationsOf(handle);
    types = Labels.typesOf(handle);
  }

  Pointer handle() {
    return handle;
  }

  Labels relations() {
    return relations;
  }

  Labels types() {
    return types;
  }

  void retain() {
    owners.incrementAndGet();
  }

  void release() {
    if (owners.decrementAndGet() == 0) {
      Abi.relata_model_free(handle);
    }
  }
}
