package org.neboa.internal.serve;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Progress;

/** Ties the library's notes, and its checks for cancellation, to the calling thread's request. */
public final class RequestNotes implements Progress {
  private static final int MOST = 20;

  private record Current(Set<String> notes, Watch watch) {}

  @SuppressWarnings("ThreadLocalUsage") // Each service has its own.
  private final ThreadLocal<@Nullable Current> current = new ThreadLocal<>();

  private final Consumer<String> log;

  /** Notes that belong to no request go to {@code log}. */
  public RequestNotes(Consumer<String> log) {
    this.log = log;
  }

  @Override
  public void note(String message) {
    Current request = current.get();
    if (request == null) {
      log.accept(message);
    } else if (request.notes.size() < MOST) {
      request.notes.add(message);
    }
  }

  @Override
  public void checkCancelled() {
    Current request = current.get();
    if (request != null) {
      request.watch.check();
    }
  }

  /** Work that may write an answer. */
  @FunctionalInterface
  interface Work {
    void run() throws IOException;
  }

  /** Does work, and returns its notes. */
  Set<String> during(Watch watch, Work work) throws IOException {
    Set<String> notes = new LinkedHashSet<>();
    current.set(new Current(notes, watch));
    try {
      watch.check();
      work.run();
      return notes;
    } finally {
      current.remove();
    }
  }
}
