package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import org.apache.commons.numbers.gamma.Erfc;
import org.hipparchus.special.Erf;
import org.jspecify.annotations.Nullable;

/**
 * Warps a column of integers so that it is standard normal by itself. Each integer becomes the
 * interval of normal scores that has its {@link Marginal} probability, so the log-Jacobian is
 * accounted for by integrating over that interval.
 */
public final class NormalScores {
  /** Stands for infinity at both ends of the range. */
  public static final double FAR = 1000;

  private static final int INDEXED_QUANTILES = 256;

  /** Below this probability, the difference of an interval's ends would lose its digits. */
  private static final double NARROW = 1e-7;

  /**
   * An integer's interval of scores.
   *
   * @param quantile the share of the column that lies below the interval's middle
   * @param middle the score of that quantile
   */
  public record Cell(
      double integer,
      double low,
      double high,
      double width,
      double mass,
      double quantile,
      double middle) {}

  private static final int MOST_KEPT = 4096;

  private final Marginal marginal;

  /**
   * Where integers mostly repeat, recent ones' cells are kept. Threads may race, since cells never
   * change.
   */
  private final @Nullable Cell[] recent;

  private final double[] quantiles = new double[INDEXED_QUANTILES + 1];

  public NormalScores(Marginal marginal) {
    this.marginal = marginal;
    boolean repeats =
        marginal.high() - marginal.low() < MOST_KEPT || marginal.massOfRepeated() > 0.5;
    this.recent = new Cell[repeats ? MOST_KEPT : 0];
    Arrays.setAll(
        quantiles,
        i -> marginal.integerAt((double) i / INDEXED_QUANTILES, marginal.low(), marginal.high()));
  }

  public Cell cell(double k) {
    if (recent.length == 0) {
      return workedOut(k);
    }
    int slot = (int) ((long) k & recent.length - 1);
    Cell known = recent[slot];
    if (known == null || known.integer != k) {
      known = workedOut(k);
      recent[slot] = known;
    }
    return known;
  }

  private Cell workedOut(double k) {
    double below = marginal.below(k);
    double mass = marginal.mass(k);
    double low = start(k, below);
    double middle = score(below + mass / 2);
    double width =
        mass < NARROW ? mass * Math.sqrt(2 * Math.PI) * Math.exp(middle * middle / 2) : 0;
    double high = k >= marginal.high() ? FAR : score(below + mass);
    boolean atAnEnd = k <= marginal.low() || k >= marginal.high();
    return new Cell(
        k,
        low,
        high,
        mass < NARROW && !atAnEnd ? width : high - low,
        mass,
        below + mass / 2,
        middle);
  }

  /** The score at which the interval of k starts. */
  public double start(double k) {
    boolean isKept = recent.length > 0 && k > marginal.low() && k <= marginal.high();
    return isKept ? cell(k).low : start(k, marginal.below(k));
  }

  /** As in the cell of k, with less work if that is not at hand. */
  double quantile(double k) {
    return recent.length > 0 ? cell(k).quantile : marginal.below(k) + marginal.mass(k) / 2;
  }

  double middle(double k, double quantile) {
    return recent.length > 0 ? cell(k).middle : score(quantile);
  }

  /** The integer whose interval holds a score. */
  public double integerAt(double z) {
    double quantile =
        Math.abs(z) > 9 ? Math.max(0, Math.signum(z)) : Erfc.value(-z / Math.sqrt(2)) / 2;
    int index = Math.min(INDEXED_QUANTILES - 1, (int) (quantile * INDEXED_QUANTILES));
    return marginal.integerAt(quantile, quantiles[index], quantiles[index + 1]);
  }

  private double start(double k, double below) {
    return k <= marginal.low() ? -FAR : k > marginal.high() ? FAR : score(below);
  }

  static double score(double quantile) {
    return Math.sqrt(2) * Erf.erfInv(2 * Math.max(1e-15, Math.min(1 - 1e-15, quantile)) - 1);
  }
}
