package org.neboa.api;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * The evaluation of rows that are scored a block at a time, by the pairwise update of Chan, Golub
 * and LeVeque (1979).
 */
public final class RunningEvaluation {
  private long rows;
  private long zeros;
  private double sum;
  private double squares;
  private Kind kind = Kind.EXACT;
  private Interval error = Interval.NONE;

  /** Of the sum of the scores, from the rows' own errors. */
  private double variance;

  public void add(Scores block) {
    double[] scores = block.logDensities();
    if (scores.length == 0) {
      return;
    }
    double own = Arrays.stream(scores).sum();
    double mean = own / scores.length;
    double shift = rows == 0 ? 0 : mean - sum / (double) rows;
    squares +=
        Arrays.stream(scores).map(x -> (x - mean) * (x - mean)).sum()
            + shift * shift * (double) rows * scores.length / (double) (rows + scores.length);
    sum += own;
    rows += scores.length;
    zeros += Arrays.stream(scores).filter(x -> x == Double.NEGATIVE_INFINITY).count();
    kind = kind.and(block.kind());
    double low = Math.min(error.low(), block.error().low());
    error = new Interval(low, Math.max(error.high(), block.error().high()));
    if (block.hasStdErrors()) {
      // Copies of a row may take the same draws, and their errors then add up.
      Map<Double, Double> ofCopies = new HashMap<>();
      for (int row = 0; row < scores.length; row++) {
        ofCopies.merge(scores[row], block.stdError(row), Double::sum);
      }
      variance += ofCopies.values().stream().mapToDouble(each -> each * each).sum();
    }
  }

  public Evaluation evaluation() {
    if (rows == 0) {
      throw new InputException("there are no rows to evaluate");
    }
    double mean = sum / (double) rows;
    double own = Math.sqrt(squares / (double) (rows - 1) / (double) rows);
    OptionalDouble stdError =
        Double.isFinite(own) ? OptionalDouble.of(own) : OptionalDouble.empty();
    Optional<Interval> interval =
        Optional.of(Interval.around(mean, Math.sqrt(variance) / (double) rows).plus(error))
            .filter(any -> kind == Kind.ESTIMATE || variance > 0);
    return new Evaluation(mean, stdError, rows, zeros, kind, interval);
  }
}
