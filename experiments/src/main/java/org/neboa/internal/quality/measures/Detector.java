package org.neboa.internal.quality.measures;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.internal.quality.rows.Sample;

/** How well boosted trees tell two samples apart, on rows that they were not fitted to. */
public final class Detector {
  public static final int FOLDS = 3;

  /** The trees' time grows with a column's distinct values, so those are merged into this many. */
  private static final int LEVELS = 128;

  private Detector() {}

  /**
   * The cross-validated area under the ROC curve.
   *
   * @param foldDone called once for each of the {@link #FOLDS}
   */
  public static double auc(Sample real, Sample other, long seed, Runnable foldDone) {
    Sample all = real.and(other);
    double[][] rows = new double[all.rows()][all.width()];
    for (int column = 0; column < all.width(); column++) {
      double[] levels = levels(all, column);
      for (int row = 0; row < rows.length; row++) {
        rows[row][column] = levels[row];
      }
    }
    IntPredicate isOther = row -> row >= real.rows();
    double total = 0;
    for (int fold = 0; fold < FOLDS; fold++) {
      int tested = fold;
      // With a subject's rows in two folds, the trees would recognise the subject.
      IntPredicate isTested =
          row -> (Double.isNaN(all.subject(row)) ? row : all.subject(row)) % FOLDS == tested;
      double[] scores = BoostedTrees.logOdds(rows, isOther, isTested.negate(), seed + fold);
      Function<IntPredicate, double[]> scoresOf =
          kind ->
              IntStream.range(0, rows.length)
                  .filter(isTested.and(kind))
                  .mapToDouble(row -> scores[row])
                  .toArray();
      double[] ofReal = scoresOf.apply(isOther.negate());
      double[] ofOther = scoresOf.apply(isOther);
      // Very few subjects may leave a fold none or all of them, and it then shows nothing.
      total +=
          ofReal.length % real.rows() == 0 || ofOther.length % other.rows() == 0
              ? 0.5
              : auc(ofReal, ofOther);
      foldDone.run();
    }
    return total / FOLDS;
  }

  /** The chance that a positive row scores above a negative one. A tie counts as half. */
  static double auc(double[] negative, double[] positive) {
    Ranks pooled =
        new Ranks(DoubleStream.concat(Arrays.stream(negative), Arrays.stream(positive)).toArray());
    return 0.5
        + Arrays.stream(positive).map(pooled::of).average().orElseThrow()
        - Arrays.stream(negative).map(pooled::of).average().orElseThrow();
  }

  /**
   * Each cell's level, with blanks lowest. Labels go by their frequency in both samples together,
   * since their frequency in one would give away which sample a row is from.
   */
  private static double[] levels(Sample all, int column) {
    double[] cells = all.cells(column);
    if (!all.column(column).isNumeric()) {
      Map<Double, Double> places = new HashMap<>();
      Ranks.commonest(cells).forEach(code -> places.put(code, (double) places.size()));
      cells = Arrays.stream(cells).map(code -> places.getOrDefault(code, Double.NaN)).toArray();
    }
    Ranks ranks = new Ranks(cells);
    return Arrays.stream(cells)
        .map(cell -> Double.isNaN(cell) ? 1 : 2 + Math.floor(LEVELS * ranks.of(cell)))
        .toArray();
  }
}
