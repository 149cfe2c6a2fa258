package org.neboa.internal.serve;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Progress;

/** Collects the library's notes for the request that the calling thread is answering. */
public final class RequestNotes implements Progress {
  private static final int MOST = 20;

  @SuppressWarnings("ThreadLocalUsage") // Each service has its own.
  private final ThreadLocal<@Nullable Set<String>> current = new ThreadLocal<>();

  private final Consumer<String> log;

  /** Notes that belong to no request go to {@code log}. */
  public RequestNotes(Consumer<String> log) {
    this.log = log;
  }

  @Override
  public void note(String message) {
    Set<String> notes = current.get();
    if (notes == null) {
      log.accept(message);
    } else if (notes.size() < MOST) {
      notes.add(message);
    }
  }

  /** Work that may write an answer. */
  @FunctionalInterface
  interface Work {
    void run() throws IOException;
  }

  /** Does work, and returns its notes. */
  Set<String> during(Work work) throws IOException {
    Set<String> notes = new LinkedHashSet<>();
    current.set(notes);
    try {
      work.run();
      return notes;
    } finally {
      current.remove();
    }
  }
}
