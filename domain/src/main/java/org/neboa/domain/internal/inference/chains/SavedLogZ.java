package org.neboa.domain.internal.inference.chains;

import java.util.Locale;
import org.neboa.api.Figure;
import org.neboa.api.Progress;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;

/** How a fit leaves a normaliser in its model's snapshot. */
public final class SavedLogZ {
  /** The array of log Z and its standard error, which is 0 if it is exact. */
  public static final String ARRAY = "log_z";

  private SavedLogZ() {}

  /** The snapshot with what was found, which the user is told as well. */
  public static Snapshot record(Figure logZ, Snapshot snapshot, Progress progress) {
    progress.note(String.format(Locale.ROOT, "Log Z is %.4f (%s).", logZ.value(), logZ.kind()));
    return snapshot.withArrays(
        snapshot.arrays().with(ARRAY, Array.vector(logZ.value(), logZ.stdError().orElse(0))));
  }
}
