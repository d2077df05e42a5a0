package relata;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.jna.Native;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest {
  private static final String CURIE = "Marie Curie was born in Warsaw.";

  /** Extracts with a copy of relata's and JNA's classes that has a class loader of its own. */
  private static String extractInOwnLoader() throws Exception {
    URL[] jars =
        Stream.of(Model.class, Native.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (var loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      Class<?> type = loader.loadClass(Model.class.getName());
      assertNotEquals(Model.class, type);
      Object model = type.getMethod("defaultExtractor").invoke(null);
      String found = type.getMethod("extract", String.class).invoke(model, CURIE).toString();
      type.getMethod("close").invoke(model);
      return found;
    }
  }

  @Test
  void classLoadersComeAndGoBesideAnOpenModel() throws Exception {
    try (Model model = Model.defaultExtractor()) {
      for (int round = 0; round < 3; round++) {
        assertEquals(model.extract(CURIE).toString(), extractInOwnLoader());
        System.gc();
      }
    }
  }

  @Test
  void loggerHearsWhyAutoPassedOverDevice() {
    List<String> heard = new ArrayList<>();
    Logger logger = Logger.getLogger("relata.test");
    logger.setFilter(message -> !heard.add(message.getLevel() + " " + message.getMessage()));
    Library.setLogger(System.getLogger(logger.getName()));
    System.gc();
    Model.defaultScorer(Config.DEFAULT.withDevice("auto")).close();
    Library.setLogger(null);
    assertTrue(
        heard.stream().anyMatch(line -> line.startsWith("INFO the device cuda:0")),
        heard::toString);
  }

  @Test
  void unpackingAgainLeavesNothingMoreAndMendsWhatWasCleanedAway(@TempDir Path temporary)
      throws Exception {
    Path folder = Unpacker.unpack(temporary);
    Path library = folder.resolve(System.mapLibraryName("relata"));
    Files.delete(library);
    assertEquals(folder, Unpacker.unpack(temporary));
    assertTrue(Files.size(library) > 1 << 20);
    try (var files = Files.walk(temporary)) {
      assertEquals(4, files.count());
    }
  }

  @Test
  void linkInThePlaceOfTheFolderIsNotFollowed(@TempDir Path temporary, @TempDir Path elsewhere)
      throws Exception {
    Path folder = Unpacker.unpack(temporary);
    Files.createSymbolicLink(folder, Files.move(folder, elsewhere.resolve("theirs")));
    assertNotEquals(folder, Unpacker.unpack(temporary));
  }
}
