package relata;

import java.util.Objects;

/**
 * An entity in an instance. Start from {@link #named} or {@link #at}.
 *
 * @param name a name to find in the sentence, or null to use {@code start} and {@code end}
 * @param start where it starts
 * @param end just past its end
 * @param type one of the model's types, or null to have it looked up
 * @param id instances with the same two ids form a bag; with null, its name is its id
 */
public record Mention(String name, int start, int end, String type, String id) {
  /** Returns the mention at the first place where {@code name} stands as whole words. */
  public static Mention named(String name) {
    return new Mention(Objects.requireNonNull(name, "name"), 0, 0, null, null);
  }

  /** Returns the mention at this span. */
  public static Mention at(int start, int end) {
    return new Mention(null, start, end, null, null);
  }

  /** Returns a copy with this type. */
  public Mention withType(String type) {
    return new Mention(name, start, end, type, id);
  }

  /** Returns a copy with this id. */
  public Mention withId(String id) {
    return new Mention(name, start, end, type, id);
  }
}
