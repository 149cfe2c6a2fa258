package org.neboa.datasets.internal;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.neboa.api.InputException;

/** Words for a failed file operation; the JDK's own often give only the path. */
public final class FileFaults {
  private FileFaults() {}

  public static InputException unreadable(Object file, IOException failure) {
    return new InputException(file + ": cannot be read: " + reason(failure), failure);
  }

  public static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof java.nio.file.FileAlreadyExistsException clash) {
      return clash.getFile() + " is a file, not a folder";
    }
    if (failure instanceof EOFException) {
      return "it is cut off";
    }
    String reason =
        failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
    return reason == null ? failure.getClass().getSimpleName() : reason;
  }
}
