package org.neboa.domain.internal.training;

import java.util.List;
import java.util.function.IntFunction;
import org.neboa.api.FitContext;
import org.neboa.api.Progress;

/** Independent parts of a fit. */
public final class Jobs {
  private Jobs() {}

  /** Runs them side by side under one progress bar, and gives their results in order. */
  public static <T> List<T> run(FitContext context, String what, int count, IntFunction<T> job) {
    try (Progress.Task task = context.progress().begin(what, count)) {
      return context
          .engine()
          .backend()
          .sideBySide(count, job)
          .peek(own -> task.advance(1))
          .toList();
    }
  }
}
