package org.neboa.datasets.internal.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.neboa.api.NeboaException;

/** Temporary files for rows that do not fit on the heap. */
public final class SpillFile {
  private SpillFile() {}

  /** An empty file, which takes no room once it is closed and unmapped, even after a crash. */
  public static FileChannel open() throws IOException {
    return FileChannel.open(
        Files.createTempFile("neboa-", ".rows"),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  public static NeboaException failed(IOException failure) {
    return new NeboaException(
        "the rows need a temporary file in %s, but %s; set JAVA_OPTS=-Djava.io.tmpdir=FOLDER to use another folder"
            .formatted(
                System.getProperty("java.io.tmpdir"),
                "writing it failed: " + FileErrors.reason(failure)),
        failure);
  }
}
