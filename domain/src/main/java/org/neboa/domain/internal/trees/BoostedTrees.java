package org.neboa.domain.internal.trees;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Vectors;

/**
 * Gradient boosting (Friedman 2001). Each tree is grown on the residuals, and each of its leaves
 * then takes a damped Newton step:
 *
 * <pre>
 * value = rate x sum(residuals) / (sum(curvatures) + DAMPING)
 * </pre>
 */
public record BoostedTrees(List<Stage> stages) {
  private static final double DAMPING = 1;

  /** Boosting stops once this many trees have not lowered the error of the validation rows. */
  private static final int PATIENCE = 8;

  /** One tree in so many tries all the features. The others try those that have gained most. */
  private static final int FULL_EVERY = 6;

  /** A tree, with what each of its leaves adds. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Stage(Tree tree, double[] values) {
    void addTo(double[] scores, int[] leaves) {
      for (int r = 0; r < scores.length; r++) {
        scores[r] += values[leaves[r]];
      }
    }
  }

  /**
   * How many trees to add at most, and by what share of each.
   *
   * @param isOdds whether a score is the log-odds of a target of 0 or 1, and not its mean
   * @param favourites how many features most of the trees try
   */
  public record Schedule(boolean isOdds, int trees, double rate, int favourites) {}

  /**
   * Rows to learn from.
   *
   * @param start every row's score before the first tree
   * @param validation rows that tell when to stop; with none, all the trees are grown
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  public record Rows(double[] targets, double[] start, int[] train, int[] validation) {}

  public static BoostedTrees fit(
      TreeLearner learner, Rows data, Schedule schedule, Randomness randomness) {
    List<Stage> stages = new ArrayList<>();
    double[] scores = data.start.clone();
    double[] residuals = new double[scores.length];
    double least = Double.POSITIVE_INFINITY;
    int kept = 0;
    int[] all = Vectors.range(learner.features.length);

    for (int round = 0; ; round++) {
      for (int r = 0; r < scores.length; r++) {
        residuals[r] =
            data.targets[r] - (schedule.isOdds ? 1 / (1 + Math.exp(-scores[r])) : scores[r]);
      }
      double[] errors = Vectors.at(residuals, data.validation);
      double error = Vectors.dot(errors, errors);
      if (error < least * (1 - 1e-4) || errors.length == 0) {
        least = error;
        kept = round;
      }
      if (round == Math.min(schedule.trees, kept + PATIENCE)) {
        return new BoostedTrees(stages.subList(0, kept));
      }
      int[] tried =
          round % FULL_EVERY == 0
              ? all
              : Vectors.greatest(learner.gains, schedule.favourites, f -> true);
      Tree tree = learner.grow(Targets.of(residuals), data.train, tried, randomness.branch(round));
      int[] leaves = tree.leaves(learner.features, scores.length);
      stages.add(new Stage(tree, steps(data, schedule, residuals, leaves, tree.nodes())));
      stages.get(round).addTo(scores, leaves);
    }
  }

  public static BoostedTrees read(Packed.Reader in, int features) {
    Function<Tree, Stage> withValues = tree -> new Stage(tree, in.next(tree.nodes()));
    return new BoostedTrees(in.nextList(() -> withValues.apply(Tree.read(in, features))));
  }

  public void write(Packed.Writer out) {
    out.add(stages.size());
    stages.forEach(stage -> stage.tree.write(out).add(stage.values));
  }

  /** Each row's start, plus what the trees add. */
  public double[] scores(byte[][] features, double[] start) {
    double[] scores = start.clone();
    stages.forEach(stage -> stage.addTo(scores, stage.tree.leaves(features, scores.length)));
    return scores;
  }

  /** Rounded to float32, so that they compress well in a saved model. */
  private static double[] steps(
      Rows data, Schedule schedule, double[] residuals, int[] leaves, int nodes) {
    double[] sums = new double[nodes];
    double[] curvatures = Vectors.filled(nodes, DAMPING);
    for (int r : data.train) {
      double p = data.targets[r] - residuals[r];
      sums[leaves[r]] += residuals[r];
      curvatures[leaves[r]] += schedule.isOdds ? p * (1 - p) : 1;
    }
    return Vectors.of(nodes, node -> (float) (schedule.rate * sums[node] / curvatures[node]));
  }
}
