package org.neboa.domain.internal.inference.chains;

import java.util.Arrays;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Figure;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.domain.internal.math.LogSpace;

/** The logs of independent weights whose mean is Z. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record ImportanceWeights(double[] logWeights) {
  /** The chance that one end of an interval which assumes nothing is wrong. */
  private static final double RISK = 0.025;

  /** By the delta method, the log of a mean has the mean's standard error over the mean. */
  public Figure logZ() {
    double logMean = LogSpace.mean(logWeights);
    if (Double.isInfinite(logMean)) {
      return Figure.of(logMean, Kind.ESTIMATE);
    }
    double[] ratios = Arrays.stream(logWeights).map(log -> Math.expm1(log - logMean)).toArray();
    return Figure.estimate(logMean, Math.sqrt(StatUtils.variance(ratios) / logWeights.length));
  }

  /** Log Z is above this at least 39 times in 40, whatever the weights, by Markov's inequality. */
  public double lowerBound() {
    return logZ().value() + Math.log(RISK);
  }

  /**
   * An interval that holds log Z at least 19 times in 20, for weights that cannot pass a bound. It
   * is the empirical Bernstein inequality (Maurer and Pontil 2009), with Markov's where that is
   * tighter; the two share the risk of the low end.
   */
  public Interval intervalBelow(double logBound) {
    double[] shares = Arrays.stream(logWeights).map(log -> Math.exp(log - logBound)).toArray();
    int n = shares.length;
    double mean = StatUtils.mean(shares);
    double variance = StatUtils.variance(shares, mean);
    double confidence = Math.log(4 / RISK);
    double margin = Math.sqrt(2 * variance * confidence / n) + 7 * confidence / (3 * (n - 1.0));
    return new Interval(
        Math.max(lowerBound() - Math.log(2), logBound + Math.log(Math.max(0, mean - margin))),
        logBound + Math.log(Math.min(1, mean + margin)));
  }

  /** Kish's effective sample size: {@code (sum w)^2 / sum w^2}. */
  public double effectiveSize() {
    double logSum = LogSpace.sum(logWeights);
    double squares = Arrays.stream(logWeights).map(log -> Math.exp(2 * (log - logSum))).sum();
    return Double.isInfinite(logSum) ? 0 : 1 / squares;
  }
}
