package relata;

import java.nio.ByteBuffer;

/**
 * An entity's type.
 *
 * @param name one of the model's types
 * @param typedBy where it came from
 */
public record EntityType(String name, TypedBy typedBy) {
  static EntityType read(ByteBuffer record, Labels types) {
    return new EntityType(types.names.get(record.getInt()), TypedBy.of(record.getInt()));
  }
}
