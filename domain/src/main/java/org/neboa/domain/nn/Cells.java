package org.neboa.domain.nn;

import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Tensor;

/**
 * N cells of columns that share a {@link ColumnDistribution}. Each tensor is float64, and has an
 * entry for each cell or one for all.
 *
 * @param x a number less its column's centre, or a label's index
 * @param scale the column's standard deviation in the training rows
 * @param low the least value that an integer column is expected to hold, centred like x
 * @param high the greatest
 */
public record Cells(Tensor x, Tensor scale, Tensor low, Tensor high) {
  public int count() {
    return x.extent(0);
  }

  /** Standard deviations from the centre. */
  public Tensor z(DType type) {
    return x.dividedBy(scale).cast(type);
  }

  /** Other values in the same columns. */
  public Cells at(Tensor others) {
    return new Cells(others, scale, low, high);
  }
}
