package org.neboa.api.tensor;

import java.util.function.Consumer;

/**
 * Registers a backend with {@link java.util.ServiceLoader}. Creating a provider must load no native
 * code; only {@link #open} may.
 */
public interface BackendProvider {
  /** The same as {@link Backend#name}. */
  String name();

  /** Whether {@link Device#GPU} may be asked of this backend. */
  boolean supportsGpu();

  /**
   * Loads the backend.
   *
   * @param threads the most that it may compute on
   * @param notes receives what the user should know, such as which device {@code AUTO} chose
   * @throws UnavailableException if the device or the natives are missing
   */
  Backend open(Device device, int threads, Consumer<String> notes);

  /** Loads the backend, with a thread for each core. */
  default Backend open(Device device, Consumer<String> notes) {
    return open(device, Runtime.getRuntime().availableProcessors(), notes);
  }

  /** The backend cannot run here as asked; the message names what is missing. */
  final class UnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnavailableException(String message) {
      super(message);
    }

    /** Adds the deepest cause's first line, which for natives is the one that names the file. */
    public UnavailableException(String message, Throwable cause) {
      super(message + ": " + deepest(cause).toString().lines().findFirst().orElse(""), cause);
    }

    private static Throwable deepest(Throwable failure) {
      return failure.getCause() == null ? failure : deepest(failure.getCause());
    }
  }
}
