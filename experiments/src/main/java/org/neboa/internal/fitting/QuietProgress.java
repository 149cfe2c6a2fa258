package org.neboa.internal.fitting;

import java.time.Duration;
import org.neboa.api.Progress;

/**
 * Shows a fit's progress under one title, without its notes or the milestones of its first ten
 * seconds.
 */
public record QuietProgress(Progress shown, String title) implements Progress {
  private static final Duration BRIEF = Duration.ofSeconds(10);

  @Override
  public boolean wantsToStop() {
    return shown.wantsToStop();
  }

  @Override
  public Task begin(String ignored, long steps) {
    Task task = shown.begin(title, steps);
    long start = System.nanoTime();
    return new Task() {
      @Override
      public void advance(long done) {
        task.advance(done);
      }

      @Override
      public void milestone(String status) {
        if (System.nanoTime() - start > BRIEF.toNanos()) {
          task.milestone(status);
        }
      }

      @Override
      public void close() {
        task.close();
      }
    };
  }
}
