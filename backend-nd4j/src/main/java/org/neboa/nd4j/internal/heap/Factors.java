package org.neboa.nd4j.internal.heap;

import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Shape;

/**
 * The layout of a stack of products {@code c[rows, columns] = a[rows, depth] b[depth, columns]}.
 */
record Factors(int matrices, int rows, int columns, int depth, Steps a, Steps b, Steps c) {
  /** Moving an entry on its own, in multiplications of whole vectors. */
  private static final double SCALAR_MOVE = 3;

  /** How far apart a matrix's neighbours are stored. */
  record Steps(int down, int across) {
    Steps flipped() {
      return new Steps(/* down= */ across, /* across= */ down);
    }

    <A> Tiles.Place<A> in(A array) {
      return new Tiles.Place<>(array, down, across);
    }
  }

  static Factors of(Graph.Apply node) {
    Shape result = node.result().shape();
    int rank = result.rank();
    int rows = result.extent(rank - 2);
    int columns = result.extent(rank - 1);
    int matrices = result.size() / rows / columns;
    int depth = node.operands().get(0).shape().size() / matrices / rows;
    return new Factors(
        matrices,
        rows,
        columns,
        depth,
        node.attribute(0) == 1 ? new Steps(1, rows) : new Steps(depth, 1),
        node.attribute(1) == 1 ? new Steps(1, depth) : new Steps(columns, 1),
        new Steps(columns, 1));
  }

  /** {@code c' = b' a'}, which takes the operands in the other order. */
  Factors transposed() {
    return new Factors(matrices, columns, rows, depth, b.flipped(), a.flipped(), c.flipped());
  }

  /**
   * The work of dense tiles on one matrix, counting their padding and the entries that move one by
   * one.
   */
  double cost(int lanes) {
    double vectors = roundedUp(columns, Tiles.NARROW * lanes) / (double) lanes;
    double packing = b.across == 1 ? SCALAR_MOVE * depth * vectors : SCALAR_MOVE * depth * columns;
    return vectors * roundedUp(rows, Tiles.ROWS) * depth
        + packing
        + (c.across == 1 ? 0 : SCALAR_MOVE * rows * columns);
  }

  /** Whether the result is one column, of products of vectors that each lie in one stretch. */
  boolean isDots() {
    return columns == 1 && a.across == 1 && b.down == 1;
  }

  static int roundedUp(int length, int multiple) {
    return (length + multiple - 1) / multiple * multiple;
  }
}
