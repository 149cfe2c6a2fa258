package org.neboa.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.io.Sha256;

/**
 * An experiment's output folder, which one run holds at a time, and its memory of finished work.
 */
final class Workspace implements AutoCloseable {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);
  private static final int LONGEST_SLUG = 60;
  private static final int KEY_LENGTH = 24;

  private final Path folder;
  private final FileChannel lock;

  Workspace(Path folder) {
    this.folder = folder;
    Path lockFile = work("lock");
    OutputFile.at(lockFile);
    try {
      this.lock = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw new InputException(
            folder + ": another run is using this folder; wait for it, or give another --out");
      }
    } catch (IOException failure) {
      throw FileErrors.unreadable(lockFile, failure);
    }
  }

  /** A name for work that depends on exactly these things. */
  static String key(Object... causes) {
    return Sha256.of(
            JSON.valueToTree(Stream.of(causes).map(Object::toString).toList())
                .toString()
                .getBytes(UTF_8))
        .substring(0, KEY_LENGTH);
  }

  /** A user's name as part of a file's name. */
  static String slug(String name) {
    String words =
        name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "-").replaceAll("^-|-$", "");
    return words.isEmpty()
        ? "unnamed"
        : words
            .codePoints()
            .limit(LONGEST_SLUG)
            .mapToObj(Character::toString)
            .collect(Collectors.joining());
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  Path work(String name) {
    return folder.resolve("work").resolve(name);
  }

  /** What this work gave before, if it finished and its record is whole. */
  <T> Optional<T> recall(String key, Class<T> type) {
    try {
      return Optional.ofNullable(JSON.readValue(work(key + ".json").toFile(), type));
    } catch (IOException notDone) {
      return Optional.empty();
    }
  }

  <T> T remember(String key, T result) {
    OutputFile.at(work(key + ".json")).write(out -> out.write(JSON.writeValueAsBytes(result)));
    return result;
  }

  <T> T once(String key, Class<T> type, Supplier<T> work) {
    return recall(key, type).orElseGet(() -> remember(key, work.get()));
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
