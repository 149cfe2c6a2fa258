package org.neboa.domain.nn;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.Parameter.Start;
import org.neboa.domain.internal.math.Vectors;

/**
 * The G columns of a table that share a distribution, so that one operation serves them all. A
 * network has G inputs for the first feature, then G for the second, and so on; its outputs are
 * arranged in the same way.
 *
 * @param name {@code real}, {@code integer}, or {@code statesK} for columns of K states
 * @param columns their indices, in ascending order
 * @param marginals outputs that roughly fit each column by itself
 */
public record ColumnGroup(
    String name, ColumnDistribution distribution, List<Integer> columns, Start marginals) {
  public ColumnGroup {
    columns = List.copyOf(columns);
  }

  /** G. */
  public int size() {
    return columns.size();
  }

  public int inputs() {
    return distribution.features() * size();
  }

  public int outputs() {
    return distribution.outputs() * size();
  }

  /** Biases for its outputs, which start at {@link #marginals}. */
  public Parameter biases(String parameter) {
    return new Parameter(parameter, Shape.of(outputs()), marginals);
  }

  /**
   * From an array with a row for each of the group's inputs or outputs, the rows of one column,
   * whose index in the group is {@code member[1]}.
   */
  public Tensor rowsOf(Tensor array, Tensor member) {
    Array firsts = Array.vector(Vectors.of(array.extent(0) / size(), row -> row * size()));
    return array.gather(Tensor.constant(firsts).plus(member.cast(FLOAT64)).cast(INT64));
  }
}
