package org.neboa.internal.serve;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Progress;

/** Ties the library's notes, and its checks for cancellation, to the calling thread's request. */
public final class RequestProgress implements Progress {
  @SuppressWarnings("ThreadLocalUsage") // Each service has its own.
  private final ThreadLocal<@Nullable Computation> current = new ThreadLocal<>();

  private final Consumer<String> log;

  /** Notes that belong to no request go to {@code log}. */
  public RequestProgress(Consumer<String> log) {
    this.log = log;
  }

  @Override
  public void note(String message) {
    Optional.ofNullable(current.get())
        .ifPresentOrElse(own -> own.note(message), () -> log.accept(message));
  }

  @Override
  public void checkCancelled() {
    Optional.ofNullable(current.get()).ifPresent(Computation::checkCancelled);
  }

  void during(Computation computation, IORunnable work) throws IOException {
    current.set(computation);
    try {
      computation.checkCancelled();
      work.run();
    } finally {
      current.remove();
    }
  }
}
