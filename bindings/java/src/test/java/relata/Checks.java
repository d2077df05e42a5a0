package relata;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.function.Executable;

/** What several tests need. */
final class Checks {
  private Checks() {}

  static void assertFails(Status status, String words, Executable call) {
    RelataException error = assertThrows(RelataException.class, call);
    assertEquals(status, error.status());
    assertTrue(error.getMessage().contains(words), error.getMessage());
  }

  static void together(int threads, Callable<?> job) throws Exception {
    var pool = Executors.newFixedThreadPool(threads);
    try {
      for (var done : pool.invokeAll(Collections.nCopies(threads, job))) {
        done.get();
      }
    } finally {
      pool.shutdown();
    }
  }
}
