package org.neboa.domain.internal.frameworks.forests;

import java.util.List;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import org.neboa.domain.internal.frameworks.tabular.columns.Partition;
import org.neboa.domain.internal.math.CategoricalSampler;

/** A forest's odds of the bins in one row, given that no equation holds there. */
final class BinOdds implements Partition.Odds {
  /** The probability that none does. */
  final double total;

  private final Forest forest;
  private final Forest.Leaves leaves;
  private final int row;
  private final int askedBin;
  private final double ofAsked;
  private double @Nullable [] ofOutcomes;

  /** The arrays are by row. Those of the asked bins may be empty. */
  BinOdds(
      Forest forest,
      Forest.Leaves leaves,
      int row,
      List<double[]> ofEquations,
      int[] askedBins,
      double[] ofAsked) {
    double left = 1;
    for (int e = 0; e < ofEquations.size(); e++) {
      left -= ofEquations.get(e)[row];
    }
    this.total = left;
    this.forest = forest;
    this.leaves = leaves;
    this.row = row;
    this.askedBin = askedBins.length > 0 ? askedBins[row] : -1;
    this.ofAsked = askedBins.length > 0 ? ofAsked[row] : 0;
  }

  @Override
  public double of(int bin) {
    return (bin == askedBin ? ofAsked : ofOutcomes()[bin]) / total;
  }

  @Override
  public double[] all() {
    double[] outcomes = ofOutcomes();
    double[] odds = new double[forest.bins.count()];
    for (int bin = 0; bin < odds.length; bin++) {
      odds[bin] = outcomes[bin] / total;
    }
    return odds;
  }

  @Override
  public double below(int bin, double share) {
    return forest.below(leaves, row, bin, share) / total;
  }

  @Override
  public int draw(DoubleSupplier uniforms) {
    int outcome = forest.draw(leaves, row, uniforms);
    return outcome < forest.bins.count()
        ? outcome
        : new CategoricalSampler(all()).pick(uniforms.getAsDouble());
  }

  private double[] ofOutcomes() {
    ofOutcomes = ofOutcomes == null ? forest.distribution(leaves, row) : ofOutcomes;
    return ofOutcomes;
  }
}
