package org.neboa.domain.nn;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * A network whose first layer, {@code a[n,H]}, is a sum with a term for each known cell. Visiting a
 * column then adds one term and computes one column's outputs, where any other {@link Layer} is run
 * whole. {@code member[1]} is the column's index in its group.
 */
public interface RunningSum extends Layer {
  /** The sum for these inputs. */
  Tensor sum(Named<Tensor> p, Tensor inputs);

  /** One column's weights {@code [F,H]}, or fewer rows if only its first features are read. */
  Tensor inputWeights(Named<Tensor> p, ColumnGroup group, Tensor member);

  /** One column's outputs {@code [P,n]}. */
  Tensor outputs(Named<Tensor> p, Tensor a, ColumnGroup group, Tensor member);
}
