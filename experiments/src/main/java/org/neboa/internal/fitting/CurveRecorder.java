package org.neboa.internal.fitting;

import java.util.Optional;
import org.neboa.api.BlanksException.Task;
import org.neboa.api.Epoch;
import org.neboa.api.LearningCurve;
import org.neboa.api.Progress;

/** Forwards progress, and records the last learning curve. */
public final class CurveRecorder implements Progress {
  private final Progress shown;
  private Optional<LearningCurve> curve = Optional.empty();

  public CurveRecorder(Progress shown) {
    this.shown = shown;
  }

  public Optional<LearningCurve> curve() {
    return curve;
  }

  @Override
  public void learned(LearningCurve last) {
    curve = Optional.of(last);
    shown.learned(last);
  }

  @Override
  public void epoch(Epoch ended) {
    shown.epoch(ended);
  }

  @Override
  public boolean wantsToStop() {
    return shown.wantsToStop();
  }

  @Override
  public void note(String message) {
    shown.note(message);
  }

  @Override
  public Task begin(String title, long steps) {
    return shown.begin(title, steps);
  }
}
