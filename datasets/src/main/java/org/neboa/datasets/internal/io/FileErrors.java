package org.neboa.datasets.internal.io;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.apache.commons.io.function.IOSupplier;
import org.neboa.api.InputException;
import org.neboa.api.internal.HeapBudget;

/** Messages for failed file operations, since the JDK's own often give only the path. */
public final class FileErrors {
  private FileErrors() {}

  /** Does the work, and turns any failure of it into a message that starts with the file's name. */
  public static <T> T reading(Object file, IOSupplier<T> work) {
    try {
      return work.get();
    } catch (InputException error) {
      throw error.at(file);
    } catch (HeapBudget.TooSmallException refusal) {
      throw new InputException(file + ": " + refusal.getMessage(), refusal);
    } catch (UncheckedIOException failure) {
      throw unreadable(file, requireNonNull(failure.getCause()));
    } catch (IOException failure) {
      throw unreadable(file, failure);
    }
  }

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
    if (failure instanceof FileAlreadyExistsException clash) {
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
