package org.neboa.domain.internal.frameworks.neural;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.nn.ColumnGroup;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.RunningSum;

/** Any layers as a running sum: the sum is their inputs, and all of them run at each column. */
record WholeNetwork(Layer layers, Columns columns) implements RunningSum {
  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    return layers.bind(p, training);
  }

  @Override
  public Tensor sum(Named<Tensor> p, Tensor inputs) {
    return inputs;
  }

  @Override
  public Tensor inputWeights(Named<Tensor> p, ColumnGroup group, Tensor member) {
    return Tensor.oneHot(
        indices(group, member, ColumnGroup::inputs), columns.inputs(), p.values().get(0).type());
  }

  @Override
  public Tensor outputs(Named<Tensor> p, Tensor a, ColumnGroup group, Tensor member) {
    return apply(p, a)
        .broadcastTo(a.shape().with(1, columns.outputs()))
        .transpose()
        .gather(indices(group, member, ColumnGroup::outputs));
  }

  /** Where one column's inputs or outputs lie among all the network's. */
  private Tensor indices(ColumnGroup group, Tensor member, ToIntFunction<ColumnGroup> units) {
    int first =
        columns.groups().stream()
            .takeWhile(earlier -> !earlier.equals(group))
            .mapToInt(units)
            .sum();
    Array own = Array.indices(IntStream.range(first, first + units.applyAsInt(group)).toArray());
    return group.rowsOf(Tensor.constant(own.cast(FLOAT64)), member).cast(INT64);
  }
}
