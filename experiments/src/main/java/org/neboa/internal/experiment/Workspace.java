package org.neboa.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.datasets.internal.models.Packing;

/** An experiment's output folder, locked to one run at a time, with a cache of finished work. */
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

  /** A cache key for work that depends on exactly these things. A table counts by its cells. */
  static String key(Object... causes) {
    ArrayNode texts = JSON.createArrayNode();
    for (Object cause : causes) {
      texts.add(cause instanceof Table rows ? identity(rows) : cause.toString());
    }
    return Sha256.of(texts.toString().getBytes(UTF_8)).substring(0, KEY_LENGTH);
  }

  /** Text that changes whenever the columns or cells do. */
  static String identity(Table rows) {
    return rows.schema() + Sha256.of(rows);
  }

  /** A user's name as part of a file's name. */
  static String slug(String name) {
    String words =
        name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "-").replaceAll("^-|-$", "");
    int length = Math.min(LONGEST_SLUG, words.codePointCount(0, words.length()));
    return words.isEmpty() ? "unnamed" : words.substring(0, words.offsetByCodePoints(0, length));
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  void write(String name, byte[] bytes) {
    Packing.write(file(name), bytes);
  }

  Path work(String name) {
    return folder.resolve("work").resolve(name);
  }

  /** The cached result, unless it is missing or damaged. */
  <T> Optional<T> lookUp(String key, Class<T> type) {
    try {
      return Optional.ofNullable(JSON.readValue(work(key + ".json").toFile(), type));
    } catch (IOException notDone) {
      return Optional.empty();
    }
  }

  <T> T store(String key, T result) {
    OutputFile.at(work(key + ".json")).write(out -> out.write(JSON.writeValueAsBytes(result)));
    return result;
  }

  <T> T cached(String key, Class<T> type, Supplier<T> work) {
    return lookUp(key, type).orElseGet(() -> store(key, work.get()));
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
