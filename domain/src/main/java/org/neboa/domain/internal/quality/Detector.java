package org.neboa.domain.internal.quality;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.ranking.NaturalRanking;
import org.neboa.api.Fingerprints;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;
import org.neboa.domain.internal.trees.Bins;
import org.neboa.domain.internal.trees.BoostedTrees;
import org.neboa.domain.internal.trees.Holders;
import org.neboa.domain.internal.trees.TreeLearner;

/** How well boosted trees tell two samples apart, on rows that they were not fitted to. */
final class Detector {
  static final int FOLDS = 3;

  private static final int TREES = 100;
  private static final double RATE = 0.1;
  private static final int DEPTH = 7;
  private static final int LEAF_ROWS = 10;
  private static final double FEATURE_SHARE = 0.7;

  private Detector() {}

  /** The cross-validated area under the ROC curve. The task advances by one for each fold. */
  static double auc(Table real, Table other, Randomness randomness, Progress.Task task) {
    Table all = real.followedBy(other);
    byte[][] features =
        IntStream.range(0, all.width()).mapToObj(i -> feature(all, i)).toArray(byte[][]::new);
    double[] isOther = Vectors.of(all.rows(), row -> row < real.rows() ? 0 : 1);
    // With a subject's rows in two folds, the trees would recognise the subject.
    int[] foldOf =
        Vectors.ints(all.rows(), row -> (int) (Math.abs(all.fingerprints().subject(row)) % FOLDS));
    double total = 0;
    for (int fold = 0; fold < FOLDS; fold++) {
      int held = fold;
      int[] fitted = Vectors.where(all.rows(), row -> foldOf[row] != held);
      int[] tested = RowGroups.members(foldOf, fold);
      int leafRows = Math.min(LEAF_ROWS, 1 + fitted.length / 8);
      TreeLearner.Limits limits = new TreeLearner.Limits(DEPTH, leafRows, 0, FEATURE_SHARE);
      BoostedTrees.Schedule schedule =
          new BoostedTrees.Schedule(true, TREES, RATE, features.length);
      TreeLearner learner = new TreeLearner(features, limits, Holders.ANY);
      BoostedTrees.Rows rows =
          new BoostedTrees.Rows(isOther, new double[all.rows()], fitted, new int[0]);
      double[] scores =
          BoostedTrees.fit(learner, rows, schedule, randomness.branch(fold))
              .scores(features, rows.start());
      double[] inFold = Vectors.at(scores, tested);
      int reals = (int) Arrays.stream(tested).filter(row -> row < real.rows()).count();
      double[] ofReal = Arrays.copyOf(inFold, reals);
      double[] ofOther = Arrays.copyOfRange(inFold, reals, inFold.length);
      // Very few subjects may leave a fold none or all of them, and it then shows nothing.
      boolean isBlind = ofReal.length % real.rows() == 0 || ofOther.length % other.rows() == 0;
      total += isBlind ? 0.5 : auc(ofReal, ofOther);
      task.advance(1);
    }
    return total / FOLDS;
  }

  /**
   * The chance that a positive row scores above a negative one, from Mann and Whitney's U. A tie
   * counts as half.
   */
  static double auc(double[] negative, double[] positive) {
    double[] ranks = new NaturalRanking().rank(Doubles.concat(positive, negative));
    return (StatUtils.mean(ranks, 0, positive.length) - (positive.length + 1) / 2.0)
        / negative.length;
  }

  /**
   * Labels go by their frequency in both samples together, since their frequency in one would give
   * away which sample a row is from. Ties are shuffled, since low codes are the training rows'.
   */
  private static byte[] feature(Table all, int index) {
    double[] cells = all.column(index);
    if (!all.schema().columns().get(index).isNumeric()) {
      ValueCounts labels = new ValueCounts(Arrays.stream(cells));
      DoubleUnaryOperator place =
          code ->
              labels.counts[Vectors.countBelow(labels.values, code)]
                  + (double) Fingerprints.mixed(0, code) * 0x1p-64;
      Arrays.setAll(
          cells, row -> Double.isNaN(cells[row]) ? Double.NaN : place.applyAsDouble(cells[row]));
    }
    return Bins.feature(cells);
  }
}
