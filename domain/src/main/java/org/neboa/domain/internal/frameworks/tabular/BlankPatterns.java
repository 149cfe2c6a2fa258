package org.neboa.domain.internal.frameworks.tabular;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.neboa.api.CellDistribution;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;

/**
 * Extended rows with their unknown indicators set in every way, so that those can be summed out.
 * The network can pass over an indicator, but errs towards a blank if its cell is unseen too: in
 * training, a blank cell is always unseen, and another only sometimes.
 */
final class BlankPatterns {
  /** Each doubles the work, so any more are left to the network. */
  private static final int MOST_SUMMED = 3;

  /** The rows' variants, row after row. */
  final double[][] variants;

  /** Where each row's variants start, and last how many there are. */
  private final int[] first;

  /** The indicators to sum out come in order of preference. */
  BlankPatterns(double[][] rows, int[] indicators) {
    List<double[]> all = new ArrayList<>();
    this.first = new int[rows.length + 1];
    for (int r = 0; r < rows.length; r++) {
      double[] row = rows[r];
      int[] open =
          Arrays.stream(indicators).filter(i -> Double.isNaN(row[i])).limit(MOST_SUMMED).toArray();
      for (int bits = 0; bits < 1 << open.length; bits++) {
        double[] variant = row.clone();
        for (int i = 0; i < open.length; i++) {
          variant[open[i]] = (bits >> i) & 1;
        }
        all.add(variant);
      }
      first[r + 1] = all.size();
    }
    this.variants = all.toArray(double[][]::new);
  }

  /** For each row, the log of the sum over its variants. */
  double[] logSums(double[] logs) {
    return Vectors.of(first.length - 1, r -> LogSpace.sum(ofRow(logs, r)));
  }

  /** For each row, the mixture of its variants' distributions. */
  List<CellDistribution> mixed(List<WeightedValues> each, double[] logWeights) {
    List<CellDistribution> mixed = new ArrayList<>();
    for (int r = 0; r < first.length - 1; r++) {
      double[] shares = Particles.shares(ofRow(logWeights, r));
      mixed.add(WeightedValues.mixture(each.subList(first[r], first[r + 1]), shares));
    }
    return mixed;
  }

  private double[] ofRow(double[] all, int r) {
    return Arrays.copyOfRange(all, first[r], first[r + 1]);
  }
}
