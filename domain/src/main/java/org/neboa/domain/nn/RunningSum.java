package org.neboa.domain.nn;

import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.frameworks.neural.ColumnEncoding;

/**
 * A network whose first layer, {@code a[n,H]}, is a sum with a term for each cell that it has seen.
 */
public interface RunningSum {
  /** The sum before any cell, as {@code [H]}. */
  Tensor start(Named<Tensor> p);

  /** The input weights of a group: {@code [F G, H]}, or fewer rows if it reads fewer features. */
  Tensor inputWeights(Named<Tensor> p, Group group);

  /**
   * The outputs {@code [P,n]} for one column of a group, whose index there is {@code member[1]}.
   */
  Tensor outputs(Named<Tensor> p, Tensor a, Group group, Tensor member);

  /** The sum once it has seen the cells of {@code x[D,n]} where {@code m[D,n]} is 1. */
  default Tensor observe(Named<Tensor> p, ColumnEncoding layout, Tensor x, Tensor m) {
    Tensor a = start(p);
    for (Group group : layout.groups()) {
      Tensor weights = inputWeights(p, group);
      Tensor features =
          features(group, group.cells(x), weights.extent(0) / group.size(), m.type())
              .times(group.of(m));
      a = features.reshape(weights.extent(0), x.extent(1)).matmul(weights, true, false).plus(a);
    }
    return a;
  }

  /** The terms of one column's cells, in the rows where {@code m[n]} is 1. */
  default Tensor terms(Named<Tensor> p, Group group, Tensor member, Cells cells, Tensor m) {
    Tensor weights = group.rowsOf(inputWeights(p, group), member);
    return features(group, cells, weights.extent(0), weights.type())
        .times(m.cast(weights.type()))
        .matmul(weights, true, false);
  }

  private static Tensor features(Group group, Cells cells, int count, DType type) {
    return group.head().features(cells, type).slice(0, 0, count);
  }
}
