package org.neboa.domain.nn;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;

/**
 * The G columns of a table that share a head. A network's arrays for them have G rows for each of
 * the head's features or outputs in turn, so that one product serves them all.
 */
public final class Group {
  private final String name;
  private final ColumnDistribution head;
  private final int[] columns;
  private final Named<Array> constants;

  public Group(String name, ColumnDistribution head, int[] columns, Named<Array> ofAllColumns) {
    this.name = name;
    this.head = head;
    this.columns = columns;
    this.constants =
        ofAllColumns.map(
            all -> Array.vector(Arrays.stream(columns).mapToDouble(all::get).toArray()));
  }

  /** Ends the names of its arrays. */
  public String name() {
    return name;
  }

  public ColumnDistribution head() {
    return head;
  }

  public int size() {
    return columns.length;
  }

  /** Its columns' entries in a matrix {@code [D,n]}, as one vector, column after column. */
  public Tensor of(Tensor byColumn) {
    return byColumn
        .gather(Tensor.constant(Array.indices(columns)))
        .reshape(size() * byColumn.extent(1));
  }

  /** Its cells in {@code x[D,n]}, in the same arrangement. */
  public Cells cells(Tensor x) {
    int n = x.extent(1);
    return cells(
        of(x),
        each -> each.reshape(size(), 1).broadcastTo(Shape.of(size(), n)).reshape(size() * n));
  }

  /**
   * The rows of one column, whose index in the group is {@code member[1]}, in one of its arrays.
   */
  public Tensor rowsOf(Tensor array, Tensor member) {
    double[] firsts =
        IntStream.range(0, array.extent(0) / size()).mapToDouble(row -> row * size()).toArray();
    return array.gather(
        Tensor.constant(Array.vector(firsts)).plus(member.cast(FLOAT64)).cast(INT64));
  }

  /** That column's cells {@code x[n]}. */
  public Cells cells(Tensor x, Tensor member) {
    return cells(x, each -> each.gather(member));
  }

  public int column(int member) {
    return columns[member];
  }

  /** A column's index in the group, or a negative number. */
  public int member(int column) {
    return Arrays.binarySearch(columns, column);
  }

  private Cells cells(Tensor x, UnaryOperator<Tensor> spread) {
    Named<Tensor> each = constants.map(Tensor::constant).map(spread);
    return new Cells(x, each.get("scale"), each.get("low"), each.get("high"));
  }
}
