package org.neboa.domain.internal.inference.networks;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.neboa.api.Progress;
import org.neboa.api.internal.Workers;

/** A moment by which some work should end. A user who asks to stop brings it forward to now. */
record Deadline(Workers workers, Progress progress, double end) {
  static Deadline in(double seconds, Workers workers, Progress progress) {
    return new Deadline(workers, progress, workers.clock().getAsDouble() + seconds);
  }

  /** In seconds. */
  double left() {
    return progress.wantsToStop() ? 0 : Math.max(0, end - workers.clock().getAsDouble());
  }

  /** The seconds by which it has passed. */
  double since() {
    return workers.clock().getAsDouble() - end;
  }

  boolean isAhead() {
    return left() > 0;
  }

  /**
   * Does numbered jobs, one on each thread at a time, and hands over their results in order. After
   * the first two, it stops when there are enough or the next would end too late.
   */
  <T> void repeat(IntFunction<T> job, Consumer<T> use, BooleanSupplier isEnough) {
    double taken = 0;
    int threads = workers.threads();
    for (int done = 0; done < 2 || (left() > taken && !isEnough.getAsBoolean()); done += threads) {
      int first = done;
      Deadline start = after(0);
      workers.map(threads, own -> job.apply(first + own)).forEach(use);
      taken = start.since();
    }
  }

  /** The moment when this share of what is left will have gone. */
  Deadline after(double share) {
    return in(share * left(), workers, progress);
  }
}
