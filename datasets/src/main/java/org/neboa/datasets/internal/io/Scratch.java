package org.neboa.datasets.internal.io;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.output.ProxyOutputStream;
import org.neboa.api.NeboaException;

/** Temporary folders, and files for rows that do not fit on the heap or are gone through twice. */
public final class Scratch {
  private Scratch() {}

  /** An empty file, which takes no room once it is closed and unmapped, even after a crash. */
  public static FileChannel open() throws IOException {
    return FileChannel.open(create(), READ, WRITE, DELETE_ON_CLOSE);
  }

  /** An empty file that the caller deletes. */
  public static Path create() {
    try {
      return Files.createTempFile("neboa-", ".rows");
    } catch (IOException failure) {
      throw failed(failure);
    }
  }

  /** A temporary file's stream, whose failures cannot be taken for the input's or the output's. */
  public static OutputStream blamed(OutputStream file) {
    return new ProxyOutputStream(file) {
      @Override
      protected void handleIOException(IOException failure) {
        throw failed(failure);
      }
    };
  }

  public static NeboaException failed(IOException failure) {
    return new NeboaException(
        "the rows need a temporary file in %s, but writing it failed: %s; set JAVA_OPTS=-Djava.io.tmpdir=FOLDER to use another folder"
            .formatted(System.getProperty("java.io.tmpdir"), FileErrors.reason(failure)),
        failure);
  }

  /** Does some work in a new folder that only this user can read, and then deletes it. */
  public static <T> T inFolder(Function<Path, T> work) {
    try {
      Path folder = Files.createTempDirectory("neboa");
      try {
        return work.apply(folder);
      } finally {
        PathUtils.deleteDirectory(folder);
      }
    } catch (IOException failure) {
      throw new NeboaException(
          "a temporary folder cannot be used: " + FileErrors.reason(failure), failure);
    }
  }
}
