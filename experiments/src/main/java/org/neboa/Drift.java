package org.neboa;

import java.util.List;
import org.neboa.api.Shift;
import org.neboa.domain.internal.monitoring.DriftCounts;

/** A test of whether a batch of rows is like those that a model was fitted on. Immutable. */
public final class Drift {
  private final DriftCounts counts;

  Drift(DriftCounts counts) {
    this.counts = counts;
  }

  /** The test of both batches together, so that a long file can be taken in parts. */
  public Drift and(Drift other) {
    return new Drift(counts.plus(other.counts));
  }

  public long rows() {
    return counts.rows();
  }

  /** A batch from the training rows' distribution falls under a level at most that often. */
  public double pValue() {
    return shifts().get(0).pValue();
  }

  /** Every aspect that was tested, the most changed first. */
  public List<Shift> shifts() {
    return counts.shifts();
  }

  /** Those with a p-value under a level, such as 0.05. */
  public List<Shift> moved(double level) {
    return shifts().stream().filter(shift -> shift.pValue() < level).toList();
  }
}
