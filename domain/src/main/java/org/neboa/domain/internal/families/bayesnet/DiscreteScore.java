package org.neboa.domain.internal.families.bayesnet;

import com.google.common.primitives.Ints;
import java.util.List;
import org.hipparchus.special.Gamma;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.HillClimbing;

/** The scores by which hill climbing compares networks over categories. */
final class DiscreteScore implements HillClimbing.Score {
  enum Criterion {
    BIC,
    BDEU
  }

  static final Setting<Criterion> SCORE =
      Setting.choice("structure-score", List.of(Criterion.values()), "what hill climbing maximises")
          .byDefault(Criterion.BIC);
  static final Setting<Double> SAMPLE_SIZE =
      Setting.positive("equivalent-sample-size", "how many rows the prior of bdeu counts for")
          .byDefault(1.0);

  private static final int LARGEST_TABLE = 1 << 16;

  private final Counts counts;
  private final Settings settings;

  DiscreteScore(Table rows, Settings settings) {
    this.counts = new Counts(rows);
    this.settings = settings;
  }

  @Override
  public double of(int child, int[] parents) {
    double configurations = counts.entries(parents);
    int states = (int) counts.entries(child);
    if (configurations * states > LARGEST_TABLE) {
      return Double.NEGATIVE_INFINITY;
    }
    int[] scope = Ints.concat(parents, new int[] {child});
    return switch (settings.get(SCORE)) {
      case BIC ->
          counts.logLikelihood(scope)
              - StrictMath.log(counts.rows()) / 2 * configurations * (states - 1);
      case BDEU -> logEvidence(counts.of(scope), states);
    };
  }

  /** The marginal likelihood under a Dirichlet prior that is spread evenly over the table. */
  private double logEvidence(double[] table, int states) {
    double prior = settings.get(SAMPLE_SIZE) / table.length;
    double sum = 0;
    for (int first = 0; first < table.length; first += states) {
      double total = 0;
      for (int entry = first; entry < first + states; entry++) {
        sum += logRising(prior, table[entry]);
        total += table[entry];
      }
      sum -= logRising(prior * states, total);
    }
    return sum;
  }

  /** The log of {@code x (x + 1) ... (x + n - 1)}. */
  private static double logRising(double x, double n) {
    return n == 0 ? 0 : Gamma.logGamma(x + n) - Gamma.logGamma(x);
  }
}
