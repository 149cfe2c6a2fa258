package org.neboa.domain.internal.families.gmm;

import java.util.Arrays;
import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.frameworks.gaussian.Gaussian;
import org.neboa.domain.internal.frameworks.gaussian.GaussianMixture;

/** The sums of an E-step, added up batch by batch in float64. */
final class SufficientStatistics {
  private final int columns;
  private final boolean isFull;
  private final Named<double[]> sums;

  SufficientStatistics(GaussianMixture mixture) {
    int K = mixture.count;
    this.columns = mixture.columns;
    this.isFull = mixture.isFull;
    this.sums =
        Named.of("mass", K)
            .with("first", K * columns)
            .with("second", K * columns * (isFull ? columns : 1))
            .with("log-likelihood", 1)
            .map(double[]::new);
  }

  /**
   * Adds a batch's sums, and the conditional covariances of each row's blanks under each component.
   */
  void add(Named<Array> batch, List<List<Gaussian.Conditional>> blanks) {
    plus(batch, 1);
    double[] second = sums.get("second");
    for (int row = 0; row < blanks.size(); row++) {
      List<Gaussian.Conditional> own = blanks.get(row);
      for (int k = 0; k < own.size(); k++) {
        own.get(k)
            .addCovariance(
                batch.get("r").get(k * blanks.size() + row),
                second,
                k * (second.length / own.size()));
      }
    }
  }

  /** Adds other rows' sums, with those rows' weights multiplied by a factor. */
  SufficientStatistics plus(Named<Array> terms, double factor) {
    sums.forEach(
        (name, sum) -> {
          Array term = terms.get(name);
          Arrays.setAll(sum, i -> sum[i] + factor * term.get(i));
        });
    return this;
  }

  Named<Array> toArrays() {
    return sums.map(Array::vector);
  }

  double logLikelihood() {
    return sums.get("log-likelihood")[0];
  }

  double[] mass() {
    return sums.get("mass");
  }

  double first(int k, int i) {
    return sums.get("first")[k * columns + i];
  }

  /** Reads the lower triangle alone, so that rounding cannot make a covariance asymmetric. */
  double second(int k, int i, int j) {
    return sums.get("second")[
        isFull ? (k * columns + Math.max(i, j)) * columns + Math.min(i, j) : k * columns + i];
  }
}
