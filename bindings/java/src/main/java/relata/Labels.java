package relata;

import com.sun.jna.Pointer;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A model's relations, or its types. */
final class Labels {
  private interface Finder {
    int find(byte[] name, int[] index, long[] error);
  }

  final List<String> names;
  private final Map<String, Integer> indices = new HashMap<>();
  private final Finder finder;

  private Labels(int count, IntFunction<Pointer> name, Finder finder) {
    names = IntStream.range(0, count).mapToObj(name).map(Calls::fromC).toList();
    IntStream.range(0, count).forEach(index -> indices.put(names.get(index), index));
    this.finder = finder;
  }

  static Labels relationsOf(Pointer model) {
    return new Labels(
        Abi.relata_model_relation_count(model),
        index -> Abi.relata_model_relation_name(model, index),
        (name, index, e) -> Abi.relata_model_find_relation(model, name, index, e));
  }

  static Labels typesOf(Pointer model) {
    return new Labels(
        Abi.relata_model_type_count(model),
        index -> Abi.relata_model_type_name(model, index),
        (name, index, e) -> Abi.relata_model_find_type(model, name, index, e));
  }

  /** For an unknown name, throws the library's error. */
  int index(String name) {
    Integer known = indices.get(name);
    if (known != null) {
      return known;
    }
    int[] index = new int[1];
    Calls.check(e -> finder.find(Calls.toC(name), index, e));
    return index[0];
  }

  /** Returns a view of one value for each label, which costs far less than a map of them. */
  Map<String, Float> with(float[] values) {
    return new AbstractMap<>() {
      @Override
      public Float get(Object name) {
        Integer index = indices.get(name);
        return index == null ? null : values[index];
      }

      @Override
      public Set<Entry<String, Float>> entrySet() {
        return new AbstractSet<>() {
          @Override
          public Iterator<Entry<String, Float>> iterator() {
            return IntStream.range(0, size())
                .mapToObj(i -> Map.entry(names.get(i), values[i]))
                .iterator();
          }

          @Override
          public int size() {
            return values.length;
          }
        };
      }
    };
  }
}
