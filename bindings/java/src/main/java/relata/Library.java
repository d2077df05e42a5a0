package relata;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The native library: where it comes from, its version and its log.
 *
 * <p>It is loaded by the first call that needs it: from the folder that the system property {@code
 * relata.library.path} names, or else from the jar, which is unpacked below {@code java.io.tmpdir}.
 */
public final class Library {
  private static final String FOLDER = "relata.library.path";
  private static final String JNA_FOLDER = "jna.boot.library.path";

  // The library calls these, so they must stay reachable.
  private static NativeLibrary library;
  private static Abi.Log log;

  private Library() {}

  /** Returns the library's version, such as "0.1.0". */
  public static String version() {
    load();
    return Calls.fromC(Abi.relata_library_version());
  }

  /**
   * Sends the messages of relata and ONNX Runtime to {@code logger}, or for null nowhere, which is
   * the default. The logger must not call relata. There is one for the whole process: pass null
   * before you discard the class loader that set it.
   */
  public static synchronized void setLogger(Logger logger) {
    load();
    Abi.Log next =
        logger == null ? null : (data, level, text) -> logger.log(level(level), Calls.fromC(text));
    Abi.relata_library_set_log(next, null);
    log = next;
  }

  private static Level level(int level) {
    return switch (level) {
      case Abi.LOG_ERROR -> Level.ERROR;
      case Abi.LOG_WARNING -> Level.WARNING;
      default -> Level.INFO;
    };
  }

  /** Not in a class initialiser, which could neither throw its own error nor be tried again. */
  static synchronized void load() {
    if (library != null) {
      return;
    }
    try {
      library = bind(folder().resolve(System.mapLibraryName("relata")).toAbsolutePath());
    } catch (IOException e) {
      throw new RelataException(
          Status.RUNTIME,
          "cannot unpack relata's libraries; set " + FOLDER + " to a folder with them: " + e);
    } catch (LinkageError e) {
      throw new RelataException(Status.RUNTIME, "cannot load relata's library: " + e.getMessage());
    }
  }

  private static Path folder() throws IOException {
    String named = System.getProperty(FOLDER);
    if (named == null) {
      return Unpacker.unpack(Path.of(System.getProperty("java.io.tmpdir")));
    }
    // JNA would unpack a library of its own. An installation has one in lib/relata.
    Path folder = Path.of(named).toAbsolutePath();
    for (Path place : new Path[] {folder, folder.resolve("relata")}) {
      if (Files.exists(place.resolve(System.mapLibraryName("jnidispatch")))) {
        System.getProperties().putIfAbsent(JNA_FOLDER, place.toString());
      }
    }
    return folder;
  }

  private static NativeLibrary bind(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new UnsatisfiedLinkError("there is no " + file);
    }
    if (Native.SIZE_T_SIZE != Long.BYTES) {
      throw new UnsatisfiedLinkError("it needs a 64-bit JVM");
    }
    NativeLibrary found = NativeLibrary.getInstance(file.toString());
    int abi = found.getFunction("relata_library_abi_version").invokeInt(new Object[0]);
    if (abi != Abi.VERSION) {
      throw new UnsatisfiedLinkError(
          "this jar was built for relata's ABI "
              + Abi.VERSION
              + ", but "
              + file
              + " has ABI "
              + abi);
    }
    Native.register(Abi.class, found);
    return found;
  }
}
