package org.neboa.domain.internal.evaluation;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import org.neboa.api.Column;
import org.neboa.api.Evaluation;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.RunningEvaluation;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;

/** Puts different models' scores on one scale, and combines them. */
public final class ComparableScores {
  private ComparableScores() {}

  /** The scores as if each known real cell were divided by its column's deviation in training. */
  static Scores standardised(Scores scores, Table train, Table scored) {
    double[] shifted = scores.logDensities();
    for (int i = 0; i < train.width(); i++) {
      if (train.schema().columns().get(i).type() == Column.Type.REAL) {
        double shift = Math.log(standardDeviation(train.known(i).toArray()));
        for (int row = 0; row < shifted.length; row++) {
          shifted[row] += Double.isNaN(scored.get(row, i)) ? 0 : shift;
        }
      }
    }
    return new Scores(shifted, scores::kind, scores.error()).withStdErrors(scores::stdError);
  }

  /** A constant column is given a thousandth of its value, so that its scores stay finite. */
  private static double standardDeviation(double[] values) {
    int n = values.length;
    double first = n == 0 ? 0 : values[0];
    double mean = Vectors.sum(n, i -> values[i] - first) / n;
    double variance = Vectors.sum(n, i -> Math.pow(values[i] - first - mean, 2)) / n;
    return variance > 0 ? Math.sqrt(variance) : 1e-3 * (first == 0 ? 1 : Math.abs(first));
  }

  /** Each row's mean log-density under several models, with the widest of their errors. */
  public static Scores meanOfEachRow(List<Scores> models) {
    Kind kind = models.stream().map(Scores::kind).reduce(Kind.EXACT, Kind::and);
    IntToDoubleFunction mean =
        row -> Vectors.sum(models.size(), k -> models.get(k).logDensity(row)) / models.size();
    return new Scores(Vectors.of(models.get(0).rows(), mean), row -> kind, widestError(models))
        .withStdErrors(
            row ->
                Math.sqrt(Vectors.sum(models.size(), k -> Math.pow(models.get(k).stdError(row), 2)))
                    / models.size());
  }

  /** For each k, the mean log-density under the even mixture of the first k models. */
  public static List<Double> growingEnsemble(List<Scores> models) {
    double[] sums =
        Vectors.filled(models.isEmpty() ? 0 : models.get(0).rows(), Double.NEGATIVE_INFINITY);
    List<Double> means = new ArrayList<>();
    for (Scores model : models) {
      Arrays.setAll(sums, row -> LogSpace.add(sums[row], model.logDensity(row)));
      means.add(Arrays.stream(sums).average().orElseThrow() - Math.log(means.size() + 1.0));
    }
    return means;
  }

  /**
   * One evaluation of the rows of several parts. It has an interval if any part has an error, even
   * when an unseen label has made its kind approximate, because ranking needs that interval.
   */
  static Evaluation pooled(List<Scores> parts) {
    RunningEvaluation running = new RunningEvaluation();
    parts.forEach(running::add);
    Evaluation all = running.evaluation();
    double mean = all.meanLogDensity();
    Optional<Interval> error = Optional.of(widestError(parts)).filter(range -> range.high() > 0);
    Optional<Interval> interval = all.interval().or(() -> error.map(range -> range.plus(mean)));
    return new Evaluation(
        mean, all.stdError(), all.rows(), all.zeroDensityRows(), all.kind(), interval);
  }

  /** The rows of several parts, one part after another. */
  static Scores joined(List<Scores> parts) {
    List<Kind> kinds = new ArrayList<>();
    parts.forEach(part -> kinds.addAll(Vectors.list(part.rows(), part::kind)));
    DoubleStream logs = parts.stream().map(Scores::logDensities).flatMapToDouble(Arrays::stream);
    double[] errors =
        Doubles.concat(
            parts.stream()
                .map(part -> Vectors.of(part.rows(), part::stdError))
                .toArray(double[][]::new));
    return new Scores(logs.toArray(), kinds::get, widestError(parts))
        .withStdErrors(row -> errors[row]);
  }

  private static Interval widestError(List<Scores> all) {
    return all.stream().map(Scores::error).max(Comparator.comparing(Interval::high)).orElseThrow();
  }
}
