package org.neboa.nd4j.internal.cpu.matmul;

import static java.util.Comparator.comparingDouble;

import java.util.stream.IntStream;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Shape;

/**
 * The layout of a stack of products {@code c[rows, columns] = a[rows, depth] b[depth, columns]}.
 */
record MatmulLayout(
    int matrices, int rows, int columns, int depth, Strides a, Strides b, Strides c) {
  /** The cost of copying one entry, where a vector multiply-add costs 1. */
  private static final double COPY_COST = 3;

  /** The distance in the array from one row of a matrix to the next, and from one column. */
  record Strides(int rowStride, int columnStride) {
    Strides flipped() {
      return new Strides(/* rowStride= */ columnStride, /* columnStride= */ rowStride);
    }

    /** Contiguous rows are copied in vectors, and others an entry at a time. */
    double copying(int rows, int columns, int lanes) {
      return COPY_COST * rows * columns / (columnStride == 1 ? lanes : 1);
    }

    <A> Matrix<A> in(A array) {
      return new Matrix<>(array, rowStride, columnStride);
    }
  }

  static MatmulLayout of(Graph.Apply node) {
    Shape result = node.result().shape();
    int rows = result.extent(-2);
    int columns = result.extent(-1);
    int matrices = result.size() / rows / columns;
    int depth = node.operands().get(0).shape().size() / matrices / rows;
    Strides a = node.attribute(0) == 1 ? new Strides(1, rows) : new Strides(depth, 1);
    Strides b = node.attribute(1) == 1 ? new Strides(1, depth) : new Strides(columns, 1);
    return new MatmulLayout(matrices, rows, columns, depth, a, b, new Strides(columns, 1));
  }

  /** {@code c' = b' a'}, which takes the operands in the other order. */
  MatmulLayout transposed() {
    return new MatmulLayout(matrices, columns, rows, depth, b.flipped(), a.flipped(), c.flipped());
  }

  /** The cost of {@link DenseMatmul} on one matrix, including its padding and its copies. */
  double cost(int lanes) {
    double vectors = roundUp(columns, Microkernels.NARROW * lanes) / (double) lanes;
    return vectors * roundUp(rows, Microkernels.ROWS) * depth
        + b.copying(depth, columns, lanes)
        + a.copying(rows, depth, lanes)
        + c.copying(rows, columns, lanes);
  }

  /**
   * Into how many ranges to cut the rows, if the columns take the rest of the threads. Each range
   * of rows packs all of b again. Each range of columns does so for a, which costs more: other
   * operations split their work by rows, so it comes from the other cores' caches.
   */
  int cheapestRowCuts(int threads, int lanes) {
    double perRowCut = b.copying(depth, columns, lanes);
    double perColumnCut = a.copying(rows, depth, lanes) + 3 * c.copying(rows, columns, lanes);
    int columnPanels = (columns - 1) / (Microkernels.NARROW * lanes) + 1;
    return IntStream.rangeClosed(1, threads)
        .filter(cuts -> threads % cuts == 0 && threads / cuts <= columnPanels)
        .boxed()
        .min(comparingDouble(cuts -> cuts * perRowCut + (double) threads / cuts * perColumnCut))
        .orElseThrow();
  }

  /** Whether the result is one column, and each entry a dot product of contiguous vectors. */
  boolean isDots() {
    return columns == 1 && a.columnStride == 1 && b.rowStride == 1;
  }

  static int roundUp(int length, int multiple) {
    return (length + multiple - 1) / multiple * multiple;
  }
}
