package org.neboa.internal.quality.measures;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.MutableDataset;
import org.tribuo.impl.ArrayExample;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.rtree.CARTRegressionTrainer;
import org.tribuo.regression.rtree.impurity.MeanSquaredError;

/** Stochastic gradient boosting of Tribuo's regression trees, on the logistic loss. */
final class BoostedTrees {
  private static final int TREES = 60;
  private static final int DEPTH = 7;
  private static final int MOST_ROWS_IN_A_TREE = 5000;
  private static final int SMALLEST_SPLIT = 20;

  /** A rate of 0.15, over the loss's greatest curvature of 1/4. */
  private static final double STEP = 0.6;

  private BoostedTrees() {}

  /** Fits to some of the rows, and gives every row's log-odds of being positive. */
  static double[] logOdds(
      double[][] rows, IntPredicate isPositive, IntPredicate isFitted, long seed) {
    // Tribuo sorts each row's features by name, which is quickest if they are in order already.
    String[] names =
        IntStream.range(0, rows[0].length).mapToObj(i -> "x" + i).sorted().toArray(String[]::new);
    List<Example<Regressor>> examples =
        Arrays.stream(rows).map(row -> example(names, row, 0)).toList();
    int[] fitted = IntStream.range(0, rows.length).filter(isFitted).toArray();
    double share = Math.min(0.8, (double) MOST_ROWS_IN_A_TREE / fitted.length);
    CARTRegressionTrainer trainer =
        new CARTRegressionTrainer(
            DEPTH,
            Math.min(SMALLEST_SPLIT, fitted.length / 4f),
            0,
            1,
            new MeanSquaredError(),
            seed);
    RegressionFactory outputs = new RegressionFactory();
    Random random = new Random(seed);
    double[] logOdds = new double[rows.length];
    for (int tree = 0; tree < TREES; tree++) {
      MutableDataset<Regressor> residuals =
          new MutableDataset<>(new SimpleDataSourceProvenance("residuals", outputs), outputs);
      for (int row : fitted) {
        if (random.nextDouble() < share) {
          double residual = (isPositive.test(row) ? 1 : 0) - 1 / (1 + Math.exp(-logOdds[row]));
          residuals.add(example(names, rows[row], residual));
        }
      }
      Model<Regressor> model = trainer.train(residuals);
      for (int row = 0; row < rows.length; row++) {
        logOdds[row] += STEP * model.predict(examples.get(row)).getOutput().getValues()[0];
      }
    }
    return logOdds;
  }

  private static Example<Regressor> example(String[] names, double[] row, double target) {
    return new ArrayExample<>(new Regressor("residual", target), names, row);
  }
}
