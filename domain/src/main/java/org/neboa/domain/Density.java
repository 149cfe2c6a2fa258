package org.neboa.domain;

import java.util.List;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * A distribution over rows, written in tensors. Rows come as {@code [n, columns]}, with any inputs
 * first. A bit is 0 or 1, a label is its index, and a real is standardised.
 */
public interface Density extends Objective {
  /** The arrays that training moves. */
  List<Parameter> parameters();

  /** Each row's exact log-density, given its inputs if it has any. */
  Tensor logDensity(Named<Tensor> p, Tensor rows);

  /** For each row, a draw of the columns that are no inputs. Those cells come as 0. */
  Tensor draw(Named<Tensor> p, Tensor rows, Draws draws);

  /** By default, training maximises the likelihood. */
  @Override
  default Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
    return logDensity(p, rows).negate();
  }
}
