package org.neboa.domain.nn;

import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Tensor;

/**
 * N cells of columns that share a head. Each tensor is float64, and N long or shared by all.
 *
 * @param x a number less its column's centre, or a label's index
 * @param low the least integer that the column is expected to hold, centred like x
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

  public Cells at(Tensor others) {
    return new Cells(others, scale, low, high);
  }
}
