package org.neboa.internal.fitting;

import com.google.common.base.Stopwatch;
import org.neboa.api.BlanksException.Task;
import org.neboa.api.Progress;

/**
 * Shows a fit's progress under one title, without its notes or the milestones of its first ten
 * seconds. It may also ask the fit to stop after some time.
 */
public final class QuietProgress implements Progress {
  private static final double BRIEF_SECONDS = 10;

  private final Progress shown;
  private final String title;
  private final double mostSeconds;
  private final Stopwatch watch = Stopwatch.createStarted();
  private boolean ranOut;

  public QuietProgress(Progress shown, String title) {
    this(shown, title, Double.POSITIVE_INFINITY);
  }

  public QuietProgress(Progress shown, String title, double mostSeconds) {
    this.shown = shown;
    this.title = title;
    this.mostSeconds = mostSeconds;
  }

  public static double seconds(Stopwatch watch) {
    return watch.elapsed().toNanos() / 1e9;
  }

  /** Whether the fit has been told that its time is up. */
  public boolean ranOut() {
    return ranOut;
  }

  @Override
  public boolean wantsToStop() {
    ranOut = seconds(watch) > mostSeconds;
    return ranOut || shown.wantsToStop();
  }

  @Override
  public Task begin(String ignored, long steps) {
    Task task = shown.begin(title, steps);
    Stopwatch own = Stopwatch.createStarted();
    return new Task() {
      @Override
      public void advance(long done) {
        task.advance(done);
      }

      @Override
      public void milestone(String status) {
        if (seconds(own) > BRIEF_SECONDS) {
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
