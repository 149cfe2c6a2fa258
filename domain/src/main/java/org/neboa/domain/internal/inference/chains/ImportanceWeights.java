package org.neboa.domain.internal.inference.chains;

import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalDouble;
import org.neboa.api.Figure;
import org.neboa.api.Kind;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.math.LogSpace;

/** The logs of independent weights whose mean is Z. */
public record ImportanceWeights(Array logWeights) {
  /**
   * By the delta method, the standard error of the log of a mean is the mean's own divided by the
   * mean.
   */
  public Figure logZ() {
    double[] logs = logWeights.toDoubles();
    double logMean = LogSpace.mean(logs);
    if (Double.isInfinite(logMean)) {
      return new Figure(logMean, Kind.ESTIMATE, OptionalDouble.empty(), Optional.empty());
    }
    double squares = Arrays.stream(logs).map(log -> Math.pow(Math.expm1(log - logMean), 2)).sum();
    return Figure.estimate(logMean, Math.sqrt(squares / (logs.length - 1) / logs.length));
  }

  /** Kish's effective sample size: {@code (sum w)^2 / sum w^2}. */
  public double effectiveSize() {
    double[] logs = logWeights.toDoubles();
    double logSum = LogSpace.sum(logs);
    return Double.isInfinite(logSum)
        ? 0
        : 1 / Arrays.stream(logs).map(log -> Math.exp(2 * (log - logSum))).sum();
  }
}
