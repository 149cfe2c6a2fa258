package org.neboa.api;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * By how much one model's mean log-density exceeds another's on the same rows. A row that is hard
 * for one is hard for the other, so this error is usually far smaller than either model's own.
 *
 * @param mean in nats
 * @param stdError from the rows' own differences and, if there were several fits, from their spread
 * @param isNoise whether the mean lies within two standard errors of 0, after allowing for the
 *     intervals of any estimated scores
 */
public record Difference(double mean, double stdError, boolean isNoise) {
  private static final double STANDARD_ERRORS = 2;

  /** One model's scores on two backends may differ by this much, and on every row alike. */
  private static final double ROUNDING = 1e-5;

  /** Empty if there is only one row, or if either model calls a row impossible. */
  public static Optional<Difference> between(Scores first, Scores second) {
    return between(List.of(first), List.of(second));
  }

  /** The same for the means of several fits of each model, such as one for each seed. */
  public static Optional<Difference> between(List<Scores> first, List<Scores> second) {
    int rows = first.get(0).rows();
    if (Stream.concat(first.stream(), second.stream()).anyMatch(fit -> fit.rows() != rows)) {
      throw new InputException("a paired difference needs scores of the same rows");
    }
    double[] each =
        IntStream.range(0, rows).mapToDouble(r -> meanAt(first, r) - meanAt(second, r)).toArray();
    if (rows < 2 || !Arrays.stream(each).allMatch(Double::isFinite)) {
      return Optional.empty();
    }
    double mean = Arrays.stream(each).average().orElseThrow();
    double error = Math.sqrt(varianceOfMean(each) + overFits(first) + overFits(second));
    double doubt = STANDARD_ERRORS * error + reach(first) + reach(second) + ROUNDING;
    return Optional.of(new Difference(mean, error, Math.abs(mean) <= doubt));
  }

  private static double meanAt(List<Scores> fits, int row) {
    return fits.stream().mapToDouble(fit -> fit.logDensity(row)).average().orElseThrow();
  }

  private static double overFits(List<Scores> fits) {
    return varianceOfMean(
        fits.stream().mapToDouble(fit -> fit.evaluation().meanLogDensity()).toArray());
  }

  private static double varianceOfMean(double[] values) {
    double mean = Arrays.stream(values).average().orElseThrow();
    double squares = Arrays.stream(values).map(x -> (x - mean) * (x - mean)).sum();
    return values.length < 2 ? 0 : squares / (values.length - 1) / values.length;
  }

  private static double reach(List<Scores> fits) {
    Stream<Interval> errors = fits.stream().map(Scores::error);
    return errors.mapToDouble(error -> Math.max(-error.low(), error.high())).max().orElseThrow();
  }
}
