package org.neboa.datasets.internal.io;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FilenameFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;

/** A file that is replaced whole or not at all: it is written under another name, then renamed. */
public final class OutputFile {
  /** Writes a file's bytes, and leaves the stream open. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Temporary files to delete if the JVM exits in mid-write, as it does on Ctrl-C. */
  private static final Set<Path> UNFINISHED = ConcurrentHashMap.newKeySet();

  private static final long MILLIS_TO_LOCK = 10_000;

  static {
    try {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> UNFINISHED.forEach(file -> file.toFile().delete())));
    } catch (IllegalStateException exiting) {
      // The caller is itself a shutdown hook, which the JVM waits for.
    }
  }

  private final Path given;
  private final Path target;

  private OutputFile(Path given, Path target) {
    this.given = given;
    this.target = target;
  }

  /** Creates missing folders and checks that the file can be written, before any long work. */
  public static OutputFile at(Path path) {
    try {
      if (Files.isDirectory(path)) {
        throw new IOException("it is a folder; name a file inside it");
      }
      if (Files.exists(path) && !Files.isWritable(path)) {
        throw new AccessDeniedException(path.toString());
      }
      Path target = Files.isRegularFile(path) ? path.toRealPath() : path.toAbsolutePath();
      OutputFile file = new OutputFile(path, target);
      if (file.isFile()) {
        Path folder = requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
          Files.createDirectories(folder);
        }
        Files.delete(Files.createFile(file.temporary()));
        sweep(folder);
      }
      return file;
    } catch (IOException failure) {
      throw new InputException(unwritable(path, failure), failure);
    }
  }

  public void write(Content content) {
    try {
      if (isFile()) {
        replace(content);
        return;
      }
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(target))) {
        content.writeTo(out);
      }
    } catch (IOException failure) {
      throw new NeboaException(unwritable(given, failure), failure);
    } catch (UncheckedIOException failure) {
      throw new NeboaException(unwritable(given, requireNonNull(failure.getCause())), failure);
    }
  }

  private void replace(Content content) throws IOException {
    Path temporary = temporary();
    UNFINISHED.add(temporary);
    try (FileChannel channel =
        FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      if (Files.exists(target)
          && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
        Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
      }
      lock(channel);
      OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
      content.writeTo(out);
      out.flush();
      channel.force(true);
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
      UNFINISHED.remove(temporary);
    }
  }

  /**
   * Deletes the temporary files of writers that were killed. A living one locks its file before the
   * first byte, and the system drops the lock when it dies.
   */
  private static synchronized void sweep(Path folder) {
    FilenameFilter temporary = (in, name) -> name.startsWith(".neboa-") && name.endsWith(".part");
    for (File file : requireNonNullElse(folder.toFile().listFiles(temporary), new File[0])) {
      boolean isBegun =
          file.length() > 0 || System.currentTimeMillis() - file.lastModified() > MILLIS_TO_LOCK;
      // Closing any channel of a file that this process writes would drop that lock too.
      boolean isOwn = UNFINISHED.stream().anyMatch(own -> own.endsWith(file.getName()));
      if (isBegun && file.isFile() && !isOwn) {
        try (FileChannel channel = FileChannel.open(file.toPath(), StandardOpenOption.WRITE)) {
          if (lock(channel)) {
            Files.delete(file.toPath());
          }
        } catch (IOException anothers) {
          // It is another user's, or has just gone.
        }
      }
    }
  }

  /** False also where the file system has no locks. The lock lasts until the channel is closed. */
  private static boolean lock(FileChannel channel) {
    try {
      return channel.tryLock() != null;
    } catch (IOException | OverlappingFileLockException unavailable) {
      return false;
    }
  }

  /** False for a pipe or a device, which renaming over it would destroy. */
  public boolean isFile() {
    return !Files.exists(target) || Files.isRegularFile(target);
  }

  private Path temporary() {
    return target.resolveSibling(".neboa-" + UUID.randomUUID() + ".part");
  }

  private static String unwritable(Path path, IOException failure) {
    return path + ": cannot be written: " + FileErrors.reason(failure);
  }
}
