package relata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.jna.Platform;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;

/**
 * Unpacks the jar's native libraries into one folder for each user and build. So class loaders and
 * processes share a copy, and one that is killed leaves nothing more behind.
 */
final class Unpacker {
  private static final List<String> LIBRARIES = List.of("onnxruntime", "relata");

  private Unpacker() {}

  static Path unpack(Path temporary) throws IOException {
    String build;
    try (InputStream checksum = resource("checksum")) {
      build = new String(checksum.readAllBytes(), UTF_8).strip();
    }
    Path folder = ownFolder(temporary, build);
    for (String library : LIBRARIES) {
      Path file = folder.resolve(System.mapLibraryName(library));
      if (Files.notExists(file)) {
        // By way of a draft, so that no other process loads half a library.
        Path draft = Files.createTempFile(folder, "draft", null);
        try (InputStream packed = resource(file.getFileName().toString())) {
          Files.copy(packed, draft, StandardCopyOption.REPLACE_EXISTING);
          Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
          Files.deleteIfExists(draft);
        }
      }
    }
    return folder;
  }

  /** Anyone can guess the shared folder's name, so code is loaded from it only if it is ours. */
  private static Path ownFolder(Path temporary, String build) throws IOException {
    Path fresh = Files.createTempDirectory(temporary, "relata-");
    UserPrincipal user = Files.getOwner(fresh);
    Path shared =
        temporary.resolve("relata-" + user.getName().replaceAll("\\W", "_") + "-" + build);
    try {
      // This fails if the name is taken, and keeps the fresh folder's private permissions.
      Files.move(fresh, shared);
    } catch (IOException taken) {
      if (!Files.isDirectory(shared, NOFOLLOW_LINKS) || !Files.getOwner(shared).equals(user)) {
        return fresh;
      }
      Files.delete(fresh);
    }
    return shared;
  }

  private static InputStream resource(String name) throws IOException {
    InputStream stream = Unpacker.class.getResourceAsStream(Platform.RESOURCE_PREFIX + "/" + name);
    if (stream == null) {
      throw new FileNotFoundException(
          "the jar has no " + name + " for " + Platform.RESOURCE_PREFIX);
    }
    return stream;
  }
}
