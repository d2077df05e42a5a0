import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import relata.Bag;
import relata.Config;
import relata.Extraction;
import relata.Instance;
import relata.Mention;
import relata.Model;
import relata.RawDocument;
import relata.RelataException;

/** Takes the commands that ../host.rs describes. */
public final class Host {
  private final PrintStream out = new PrintStream(System.out, true, UTF_8);
  private final List<String> texts = new ArrayList<>();
  private final List<Instance> instances = new ArrayList<>();
  private List<Extraction> kept;
  private Model model;

  private Host() {}

  /** Answers until its input ends. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    var host = new Host();
    var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = lines.readLine()) != null; ) {
      try {
        host.out.println("ok\t" + host.answer(line.split("\t", -1)));
      } catch (RelataException e) {
        host.out.println("error\t" + e.getMessage());
      }
    }
  }

  private String answer(String[] command) throws IOException, InterruptedException {
    switch (command[0]) {
      case "open" -> {
        return open(command[1], command[2], command[3], command[4]);
      }
      case "extract" -> {
        return timed(command, texts, this::extract);
      }
      case "score" -> {
        return timed(command, instances, (batch, before) -> score(batch));
      }
      case "facts" -> {
        return timed(command, texts, this::facts);
      }
      case "terms" -> {
        return timed(command, kept, this::terms);
      }
      case "keep" -> kept = model.extractBatch(texts);
      case "load" -> load(Path.of(command[1]));
      case "transcript" -> new Transcript(out).print(model, texts);
      case "busy" -> startBusyThread();
      default -> throw new IllegalArgumentException(command[0]);
    }
    return "";
  }

  private String open(String name, String device, String runtime, String typing) {
    if (model != null) {
      model.close();
    }
    Config config =
        Config.DEFAULT.withDevice(device).withRuntime(runtime.isEmpty() ? null : Path.of(runtime));
    if (typing.equals("tagger")) {
      config = config.withDefaultTagger();
    } else if (!typing.isEmpty()) {
      config = config.withGazetteer(Path.of(typing));
    }
    model =
        switch (name) {
          case "extractor" -> Model.defaultExtractor(config);
          case "scorer" -> Model.defaultScorer(config);
          default -> Model.open(Path.of(name), config);
        };
    return model.info();
  }

  private void load(Path file) throws IOException {
    texts.clear();
    instances.clear();
    for (String line : Files.readAllLines(file)) {
      String[] row = line.split("\t", -1);
      texts.add(row[0]);
      if (row.length > 1) {
        instances.add(new Instance(row[0], mention(row, 1), mention(row, 4)));
      }
    }
  }

  private static Mention mention(String[] row, int first) {
    String type = row[first + 2].isEmpty() ? null : row[first + 2];
    return Mention.named(row[first]).withId(row[first + 1]).withType(type);
  }

  private static <T> String timed(
      String[] command, List<T> items, BiFunction<List<T>, Float, Float> job) {
    int rows = Integer.parseInt(command[1]);
    int batch = Integer.parseInt(command[2]);
    float result = 0;
    long start = System.nanoTime();
    for (int first = 0; first < rows; first += batch) {
      result = job.apply(items.subList(first, Math.min(rows, first + batch)), result);
    }
    return (System.nanoTime() - start) / 1e9 + "\t" + result;
  }

  private float extract(List<String> batch, float triples) {
    for (var found : model.extractBatch(batch)) {
      triples += found.triples().size();
    }
    return triples;
  }

  private float score(List<Instance> batch) {
    List<Bag> bags = model.score(batch).bags();
    return bags.get(bags.size() - 1).evidence().get(0).score();
  }

  private float facts(List<String> batch, float count) {
    try (var bags = model.bags()) {
      bags.addDocuments(batch.stream().map(text -> new RawDocument("", text)).toList());
      return count + bags.rank().size();
    }
  }

  private float terms(List<Extraction> batch, float count) {
    for (Extraction found : batch) {
      count += model.indexTerms(found).size();
    }
    return count;
  }

  private void startBusyThread() throws InterruptedException {
    extract(texts, 0);
    Runnable forEver =
        () -> {
          while (true) {
            extract(Collections.nCopies(10_000, texts.get(0)), 0);
          }
        };
    Thread thread = new Thread(forEver);
    thread.setDaemon(true);
    thread.start();
    Thread.sleep(20);
  }
}
