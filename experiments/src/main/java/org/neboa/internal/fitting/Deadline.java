package org.neboa.internal.fitting;

import org.neboa.api.Progress;

/** Asks a fit to stop after some seconds. It shows the fit's tasks, and nothing else. */
public final class Deadline implements Progress {
  private final Progress shown;
  private final double seconds;
  private final long start = System.nanoTime();
  private boolean hasStopped;

  public Deadline(Progress shown, double seconds) {
    this.shown = shown;
    this.seconds = seconds;
  }

  /** Whether the fit has been told that its time is up. */
  public boolean hasStopped() {
    return hasStopped;
  }

  @Override
  public boolean wantsToStop() {
    hasStopped = (System.nanoTime() - start) / 1e9 > seconds;
    return hasStopped || shown.wantsToStop();
  }

  @Override
  public Task begin(String title, long steps) {
    return shown.begin(title, steps);
  }
}
