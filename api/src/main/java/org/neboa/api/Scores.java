package org.neboa.api;

import java.util.Arrays;
import java.util.OptionalDouble;

/** Each row's log-density, in nats. Zero density is negative infinity; NaN is never a score. */
public final class Scores {
  private final double[] logDensities;
  private final Kind kind;

  public Scores(double[] logDensities, Kind kind) {
    this.logDensities = logDensities.clone();
    this.kind = kind;
    for (int row = 0; row < logDensities.length; row++) {
      if (Double.isNaN(logDensities[row])) {
        throw new NeboaException(
            "the model's arithmetic overflowed on row " + (row + 1) + "; try float64 precision");
      }
    }
  }

  public int rows() {
    return logDensities.length;
  }

  public double logDensity(int row) {
    return logDensities[row];
  }

  public double[] logDensities() {
    return logDensities.clone();
  }

  public Kind kind() {
    return kind;
  }

  /** The mean over the rows, with its standard error. */
  public Evaluation evaluation() {
    int rows = rows();
    if (rows == 0) {
      throw new InputException("there are no rows to evaluate");
    }
    double mean = Arrays.stream(logDensities).sum() / rows;
    double squares = Arrays.stream(logDensities).map(x -> (x - mean) * (x - mean)).sum();
    double error = Math.sqrt(squares / (rows - 1) / rows);
    int impossible =
        (int) Arrays.stream(logDensities).filter(x -> x == Double.NEGATIVE_INFINITY).count();
    return new Evaluation(
        mean,
        Double.isFinite(error) ? OptionalDouble.of(error) : OptionalDouble.empty(),
        rows,
        impossible,
        kind);
  }
}
