package org.neboa.domain.internal.frameworks.gaussian;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.Erfc;
import org.hipparchus.analysis.UnivariateFunction;
import org.hipparchus.analysis.solvers.BrentSolver;
import org.hipparchus.special.Erf;
import org.neboa.api.CellDistribution;
import org.neboa.api.Kind;
import org.neboa.domain.internal.math.CategoricalSampler;

/** One cell's distribution under a Gaussian mixture: a mixture of normals on a line. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record MixedNormals(double[] weights, double[] means, double[] deviations)
    implements CellDistribution {
  /** A component with less weight than this changes no digit of a quantile. */
  private static final double NEGLIGIBLE = 1e-300;

  /** No float64 probability lies this many deviations out. */
  private static final double FAR = 40;

  /** Past this, the inverse of the normal distribution function has lost its digits. */
  private static final double DEEP_TAIL = 6;

  public MixedNormals {
    double total = Arrays.stream(weights).sum();
    weights = Arrays.stream(weights).map(weight -> weight / total).toArray();
  }

  @Override
  public Kind kind() {
    return Kind.EXACT;
  }

  @Override
  public double probability(double low, double high) {
    return Math.min(1, Arrays.stream(masses(low, high)).sum());
  }

  @Override
  public double mean() {
    return components().mapToDouble(k -> weights[k] * means[k]).sum();
  }

  /** The mixture's quantile lies among those of its components. */
  @Override
  public double quantile(double share) {
    double z = inverse(share);
    DoubleSummaryStatistics each =
        components().mapToDouble(k -> means[k] + z * deviations[k]).summaryStatistics();
    UnivariateFunction excess = x -> probability(Double.NEGATIVE_INFINITY, x) - share;
    if (!(excess.value(each.getMin()) < 0)) {
      return each.getMin();
    }
    double accuracy = 1e-10 * Arrays.stream(deviations).min().orElseThrow();
    return excess.value(each.getMax()) <= 0
        ? each.getMax()
        : new BrentSolver(1e-15, accuracy, 0).solve(10_000, excess, each.getMin(), each.getMax());
  }

  /** The uniform number picks a component, and what is left of it a place within the range. */
  @Override
  public double draw(double low, double high, double uniform) {
    double[] masses = masses(low, high);
    CategoricalSampler sampler = new CategoricalSampler(masses);
    int k = sampler.pick(uniform);
    double u = (uniform * sampler.total() - Arrays.stream(masses, 0, k).sum()) / masses[k];
    double a = (low - means[k]) / deviations[k];
    double b = (high - means[k]) / deviations[k];
    double z = a > 0 ? -truncated(-b, -a, u) : truncated(a, b, u);
    return Math.max(low, Math.min(high, means[k] + z * deviations[k]));
  }

  /** A standard normal between a and b. Far out, z squared over 2 is nearly exponential. */
  private static double truncated(double a, double b, double uniform) {
    double u = Math.max(1e-12, Math.min(1 - 1e-12, uniform));
    if (b < -DEEP_TAIL) {
      return -Math.sqrt(b * b - 2 * Math.log1p(u * Math.expm1((b * b - a * a) / 2)));
    }
    return Math.max(-FAR, Math.min(FAR, inverse(below(a) + u * (below(b) - below(a)))));
  }

  /** A range above the mean is mirrored, since the lower tail keeps its digits. */
  private double[] masses(double low, double high) {
    double[] masses = new double[weights.length];
    for (int k : components().toArray()) {
      double a = (low - means[k]) / deviations[k];
      double b = (high - means[k]) / deviations[k];
      masses[k] = weights[k] * Math.max(0, a > 0 ? below(-a) - below(-b) : below(b) - below(a));
    }
    return masses;
  }

  private IntStream components() {
    return IntStream.range(0, weights.length).filter(k -> weights[k] > NEGLIGIBLE);
  }

  private static double below(double z) {
    return Math.abs(z) > FAR ? Math.max(0, Math.signum(z)) : Erfc.value(-z / Math.sqrt(2)) / 2;
  }

  private static double inverse(double share) {
    return Math.sqrt(2) * Erf.erfInv(2 * share - 1);
  }
}
