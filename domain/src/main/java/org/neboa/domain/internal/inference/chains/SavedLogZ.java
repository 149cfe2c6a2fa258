package org.neboa.domain.internal.inference.chains;

import java.util.Locale;
import java.util.Optional;
import java.util.function.DoublePredicate;
import org.neboa.api.Figure;
import org.neboa.api.Progress;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;

/** How log Z is stored in a model's snapshot. */
public final class SavedLogZ {
  /** The array of log Z and its standard error, which is 0 if it is exact. */
  public static final String ARRAY = "log_z";

  private SavedLogZ() {}

  /** Adds log Z to the snapshot, and tells the user its value. */
  public static Snapshot record(Figure logZ, Snapshot snapshot, Progress progress) {
    progress.note(String.format(Locale.ROOT, "Log Z is %.4f (%s).", logZ.value(), logZ.kind()));
    return snapshot.withArrays(
        snapshot.arrays().with(ARRAY, Array.vector(logZ.value(), logZ.stdError().orElse(0))));
  }

  /** Empty for a model built from given parameters. Its standard error may tell if it is exact. */
  public static Optional<Figure> restore(Snapshot snapshot, DoublePredicate isExact) {
    if (!snapshot.arrays().has(ARRAY)) {
      return Optional.empty();
    }
    double[] saved = snapshot.array(ARRAY, Shape.of(2)).toDoubles();
    return Optional.of(
        isExact.test(saved[1]) ? Figure.exact(saved[0]) : Figure.estimate(saved[0], saved[1]));
  }
}
