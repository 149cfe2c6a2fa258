package org.neboa.datasets.internal.io;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.output.ProxyOutputStream;
import org.neboa.api.NeboaException;

/** Temporary files for rows that do not fit on the heap, or must be gone through twice. */
public final class SpillFile {
  private SpillFile() {}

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
}
