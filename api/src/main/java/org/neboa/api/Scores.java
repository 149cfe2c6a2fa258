package org.neboa.api;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.neboa.api.internal.Messages;

/** Each row's log-density, in nats. Zero density is negative infinity; NaN is never a score. */
public final class Scores {
  private final double[] logDensities;
  private final Kind[] kinds;
  private final Interval error;

  /** Empty if no row has an error of its own. */
  private final double[] stdErrors;

  public Scores(double[] logDensities, Kind kind) {
    this(logDensities, row -> kind, Interval.NONE);
  }

  /**
   * Scores that share one error, such as that of a normalising constant, given as an interval
   * around 0.
   */
  public Scores(double[] logDensities, IntFunction<Kind> kindOfRow, Interval error) {
    this.logDensities = logDensities.clone();
    this.kinds = new Kind[logDensities.length];
    Arrays.setAll(kinds, kindOfRow);
    this.error = error;
    this.stdErrors = new double[0];
    for (int row = 0; row < logDensities.length; row++) {
      if (Double.isNaN(logDensities[row])) {
        throw new NeboaException(
            "the model's arithmetic overflowed on row " + (row + 1) + "; try float64 precision");
      }
    }
  }

  private Scores(Scores other, double[] stdErrors) {
    this.logDensities = other.logDensities;
    this.kinds = other.kinds;
    this.error = other.error;
    this.stdErrors = stdErrors;
  }

  /**
   * The same scores, each with a Monte Carlo standard error, which is independent of other rows'.
   */
  public Scores withStdErrors(IntToDoubleFunction ofRow) {
    double[] each = new double[rows()];
    Arrays.setAll(each, ofRow);
    if (!Arrays.stream(each).allMatch(own -> own >= 0)) {
      throw new IllegalArgumentException("a standard error is 0 or more");
    }
    return new Scores(this, Arrays.stream(each).allMatch(own -> own == 0) ? new double[0] : each);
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

  public Kind kind(int row) {
    return kinds[row];
  }

  /** The kind of a figure made from all the rows. */
  public Kind kind() {
    return Arrays.stream(kinds).reduce(Kind.EXACT, Kind::and);
  }

  /** The error that all the rows share, as an interval around 0. */
  public Interval error() {
    return error;
  }

  public boolean hasStdErrors() {
    return stdErrors.length > 0;
  }

  /** A row's own Monte Carlo error; 0 if its score took no draws. */
  public double stdError(int row) {
    return hasStdErrors() ? stdErrors[row] : 0;
  }

  /** Where a row's figure lies, allowing for both errors. */
  public Interval interval(int row) {
    return Interval.around(logDensities[row], stdError(row)).plus(error);
  }

  /** The mean over the rows, with its standard error. */
  public Evaluation evaluation() {
    RunningEvaluation mean = new RunningEvaluation();
    mean.add(this);
    return mean.evaluation();
  }

  /** Such as {@code 3 rows with a mean log-density of -4.159 (exact)}. */
  @Override
  public String toString() {
    String mean = rows() == 0 ? "" : Messages.significant(evaluation().meanLogDensity());
    String format = "%s with a mean log-density of %s (%s)";
    return rows() == 0 ? "no rows" : format.formatted(Messages.count(rows(), "row"), mean, kind());
  }
}
