package org.neboa.domain.internal.frameworks.forests;

import java.util.Arrays;
import java.util.List;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.columns.NumberVariable;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.trees.BoostedTrees;
import org.neboa.domain.internal.trees.TreeLearner;

/**
 * The mean of a number, or the probability of one label, given some sources: boosted trees on what
 * a {@link LinearGuess} leaves.
 *
 * @param label -1 for a number
 * @param importances each extended column's share of what the mean rests on
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record MeanTrees(int label, Features features, BoostedTrees trees, double[] importances) {
  private static final TreeLearner.Limits OF_NUMBERS = new TreeLearner.Limits(16, 5, 0.3, 0.5);
  private static final TreeLearner.Limits OF_LABELS = new TreeLearner.Limits(8, 5, 0.3, 0.5);

  public static MeanTrees fit(
      Lesson lesson, int variable, int label, int[] given, Randomness randomness) {
    Sources.Cells cells = lesson.cells();
    Variable own = lesson.sources().codec.variables.get(variable);
    double[] y =
        Arrays.stream(cells.values[variable])
            .map(k -> own instanceof NumberVariable number ? number.clamped(k) : k == label ? 1 : 0)
            .toArray();
    int[] train = lesson.train(variable);
    Features features = Features.fit(cells, given, List.of(y), train, label < 0);

    TreeLearner learner =
        new TreeLearner(features.of(cells), label < 0 ? OF_NUMBERS : OF_LABELS, lesson.holders());
    BoostedTrees.Rows rows =
        new BoostedTrees.Rows(y, start(label, features, cells), train, lesson.validation(variable));
    BoostedTrees.Schedule schedule =
        new BoostedTrees.Schedule(label >= 0, 80, label < 0 ? 0.12 : 0.25, 12);
    BoostedTrees trees = BoostedTrees.fit(learner, rows, schedule, randomness);
    double[] importances = new double[lesson.sources().codec.columns.size()];
    LinearGuess guess = features.guess();
    double left =
        (1 - Arrays.stream(guess.shares()).sum())
            / (Double.MIN_NORMAL + Arrays.stream(learner.gains).sum());
    for (int f = 0; f < learner.gains.length; f++) {
      importances[lesson.sources().columnOf(features.sources()[f]).column()] +=
          left * learner.gains[f];
    }
    for (int i = 0; i < guess.terms().length; i++) {
      importances[lesson.sources().columnOf(guess.terms()[i] / 3).column()] += guess.shares()[i];
    }
    return new MeanTrees(label, features, trees, importances);
  }

  public static MeanTrees read(Sources sources, Packed.Reader in) {
    Features features = Features.read(sources, in);
    BoostedTrees trees = BoostedTrees.read(in, features.sources().length);
    return new MeanTrees(
        (int) in.nextNumber(), features, trees, in.next(sources.codec.columns.size()));
  }

  public void write(Packed.Writer out) {
    features.write(out);
    trees.write(out);
    out.add(label).add(importances);
  }

  /** A number's are in the steps of its variable. */
  public double[] means(Sources.Cells cells) {
    double[] scores = trees.scores(features.of(cells), start(label, features, cells));
    return label < 0
        ? scores
        : Arrays.stream(scores).map(odds -> 1 / (1 + Math.exp(-odds))).toArray();
  }

  private static double[] start(int label, Features features, Sources.Cells cells) {
    double p = Math.max(1e-6, Math.min(1 - 1e-6, features.guess().constant()));
    return label < 0
        ? features.guesses(cells)
        : Vectors.filled(cells.count, StrictMath.log(p / (1 - p)));
  }
}
