package relata;

import java.util.List;

/**
 * A text with the caller's entities.
 *
 * @param text the text
 * @param entities in any order; they must not overlap
 */
public record Document(String text, List<GivenEntity> entities) {
  /** Copies the list. */
  public Document {
    entities = List.copyOf(entities);
  }
}
