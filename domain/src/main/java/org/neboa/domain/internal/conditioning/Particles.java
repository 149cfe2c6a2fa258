package org.neboa.domain.internal.conditioning;

import java.util.Arrays;
import org.neboa.api.CellDistribution;
import org.neboa.api.Kind;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;

/**
 * Rows that stand for a conditional distribution, each in proportion to its weight. The weights sum
 * to the probability of the condition, or to an estimate of it.
 *
 * @param kind of the distribution that the rows stand for
 * @param hasRandomTotal whether the weights' sum depends on random draws
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Particles(Table rows, double[] logWeights, Kind kind, boolean hasRandomTotal) {
  /** Independent draws, each with the log of its own estimate of the condition's probability. */
  public static Particles drawn(Table rows, double[] logWeights, Kind kind) {
    double logCount = Math.log(rows.rows());
    return new Particles(
        rows, Arrays.stream(logWeights).map(log -> log - logCount).toArray(), kind, true);
  }

  /** Some log-weights as shares that sum to 1; all 0 if none has any weight. */
  public static double[] shares(double[] logWeights) {
    double logTotal = LogSpace.sum(logWeights);
    return Arrays.stream(logWeights)
        .map(log -> log == Double.NEGATIVE_INFINITY ? 0 : Math.exp(log - logTotal))
        .toArray();
  }

  double logTotal() {
    return LogSpace.sum(logWeights);
  }

  double effectiveSize() {
    return effectiveSize(shares(logWeights));
  }

  /** How many independent rows of equal weight would be as good as rows with these shares. */
  static double effectiveSize(double[] shares) {
    double squares = Arrays.stream(shares).map(share -> share * share).sum();
    return squares == 0 ? 0 : 1 / squares;
  }

  /** Systematic resampling, which repeats a row only if its share is over 1 in {@code count}. */
  public Table resampled(int count, Randomness randomness) {
    CategoricalSampler sampler = new CategoricalSampler(shares(logWeights));
    double offset = randomness.uniforms(1)[0];
    int[] order = randomness.branch(0).permutation(count);
    return rows.selectRows(Vectors.ints(count, i -> sampler.pick((order[i] + offset) / count)));
  }

  public CellDistribution column(int column, Kind ofResult) {
    double[] shares = shares(logWeights);
    int[] kept = Vectors.where(shares.length, r -> shares[r] > 0);
    double[] values = Vectors.of(kept.length, k -> rows.get(kept[k], column));
    return new WeightedValues(values, Vectors.at(shares, kept), ofResult);
  }
}
