package org.neboa.domain.internal.trees;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.neboa.api.tensor.Randomness;

/**
 * Gradient boosting (Friedman 2001) of the log-odds that a row is positive. Each tree is grown on
 * the residuals y - p, and each of its leaves then takes a damped Newton step:
 *
 * <pre>
 * value = rate x sum(y - p) / (sum(p (1 - p)) + DAMPING)
 * </pre>
 */
public final class BoostedTrees {
  private static final double DAMPING = 1;

  private final List<Tree> trees = new ArrayList<>();
  private final List<double[]> values = new ArrayList<>();

  /** How many trees to add, and by what share of each. */
  public record Schedule(int trees, double rate, TreeLearner.Limits limits) {}

  private BoostedTrees() {}

  /** Fits to some of the rows, whose targets are 0 or 1. */
  public static BoostedTrees fit(
      byte[][] features, double[] targets, int[] rows, Schedule schedule, Randomness randomness) {
    BoostedTrees model = new BoostedTrees();
    double[] scores = new double[targets.length];
    double[] residuals = new double[targets.length];
    for (int round = 0; round < schedule.trees; round++) {
      for (int r : rows) {
        residuals[r] = targets[r] - 1 / (1 + Math.exp(-scores[r]));
      }
      Tree tree =
          TreeLearner.grow(features, residuals, rows, schedule.limits, randomness.branch(round));
      int[] leaves = tree.leaves(features, targets.length);
      double[] steps = new double[tree.nodes()];
      double[] curvatures = new double[tree.nodes()];
      for (int r : rows) {
        double p = targets[r] - residuals[r];
        steps[leaves[r]] += residuals[r];
        curvatures[leaves[r]] += p * (1 - p);
      }
      Arrays.setAll(steps, node -> schedule.rate * steps[node] / (curvatures[node] + DAMPING));
      add(steps, leaves, scores);
      model.trees.add(tree);
      model.values.add(steps);
    }
    return model;
  }

  public double[] scores(byte[][] features, int rows) {
    double[] scores = new double[rows];
    for (int t = 0; t < trees.size(); t++) {
      add(values.get(t), trees.get(t).leaves(features, rows), scores);
    }
    return scores;
  }

  private static void add(double[] values, int[] leaves, double[] scores) {
    for (int r = 0; r < scores.length; r++) {
      scores[r] += values[leaves[r]];
    }
  }
}
