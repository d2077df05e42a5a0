import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import relata.Options;

/** The job's command line. What it does not give is null. */
final class Arguments implements Serializable {
  static final String USAGE =
      "usage: facts CORPUS OUTPUT [--lines] [--gazetteer FILE] [--model FILE] [--threshold T]"
          + " [--parts N] [--flush-pairs N]";
  private static final long serialVersionUID = 1;
  private static final int MOST_PARTS = 1 << 16;

  final String corpus;
  final String output;
  boolean lines;
  String gazetteer;
  String model;
  Integer parts;
  int flushPairs = 200_000;
  private Double threshold;

  Arguments(String[] arguments) {
    var paths = new ArrayList<String>();
    for (var rest = new ArrayDeque<>(List.of(arguments)); !rest.isEmpty(); ) {
      String word = rest.remove();
      switch (word) {
        case "--lines" -> lines = true;
        case "--gazetteer" -> gazetteer = value(word, rest);
        case "--model" -> model = value(word, rest);
        case "--threshold" -> threshold = Double.valueOf(value(word, rest));
        case "--parts" -> parts = Integer.valueOf(value(word, rest));
        case "--flush-pairs" -> flushPairs = Integer.parseInt(value(word, rest));
        default -> {
          require(!word.startsWith("--"), "unknown option " + word);
          paths.add(word);
        }
      }
    }
    require(paths.size() == 2, "name a corpus and an output folder");
    require(threshold == null || threshold >= 0 && threshold <= 1, "--threshold is from 0 to 1");
    require(parts == null || parts > 0 && parts <= MOST_PARTS, "--parts is from 1 to 65536");
    require(flushPairs > 0, "--flush-pairs is at least 1");
    corpus = paths.get(0);
    output = paths.get(1);
  }

  Options options() {
    return threshold == null ? Options.DEFAULT : Options.DEFAULT.withThreshold(threshold);
  }

  private static String value(String option, Deque<String> rest) {
    require(!rest.isEmpty(), option + " needs a value");
    return rest.remove();
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }
}
