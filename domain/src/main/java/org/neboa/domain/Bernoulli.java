package org.neboa.domain;

import java.util.Arrays;
import org.neboa.api.Table;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.rows.Batches;

/** Independent bits, each given by its logit. In rows that reach a step, a blank bit is 1/2. */
public final class Bernoulli {
  private Bernoulli() {}

  /**
   * {@code log P(v)} for each bit: {@code -softplus((1 - 2v) logit)}, which is accurate for any
   * logit.
   */
  public static Tensor logMass(Tensor logits, Tensor v) {
    return v.times(2).complement().times(logits).softplus().negate();
  }

  /** By how many nats each bit is less likely than its other value, if it is; 0 for a blank. */
  public static Tensor surprise(Tensor logits, Tensor v) {
    return v.times(2).complement().times(logits).relu();
  }

  /** 1 where the probability exceeds a uniform number. */
  public static Tensor draw(Tensor logits, Tensor uniforms) {
    return logits.sigmoid().greaterThan(uniforms);
  }

  /** 1 where a cell is known and 0 where it is blank. */
  public static Tensor known(Tensor rows) {
    return rows.equalTo(rows.scalar(Batches.BLANK)).complement();
  }

  /** The rows, with {@code fills} in their blank cells. */
  public static Tensor fill(Tensor rows, Tensor fills) {
    Tensor known = known(rows);
    return rows.times(known).plus(fills.times(known.complement()));
  }

  /** The rows with each blank as its more probable value. */
  public static Tensor guess(Tensor rows, Tensor probabilities) {
    return fill(rows, probabilities.greaterThan(rows.scalar(0.5)));
  }

  /**
   * Each column's share of ones among its known cells, with one 0 and one 1 added so that it is
   * never 0 or 1.
   */
  public static double[] baseRates(Table rows) {
    double[] ones = new double[rows.width()];
    double[] known = new double[rows.width()];
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      for (int column = 0; column < row.length; column++) {
        ones[column] += row[column] == 1 ? 1 : 0;
        known[column] += Double.isNaN(row[column]) ? 0 : 1;
      }
    }
    Arrays.setAll(ones, column -> (ones[column] + 1) / (known[column] + 2));
    return ones;
  }

  static double[] baseLogits(Table rows) {
    return Arrays.stream(baseRates(rows)).map(Bernoulli::logit).toArray();
  }

  public static double logit(double probability) {
    return StrictMath.log(probability / (1 - probability));
  }
}
