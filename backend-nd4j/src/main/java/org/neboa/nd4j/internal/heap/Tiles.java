package org.neboa.nd4j.internal.heap;

import static org.neboa.api.tensor.DType.FLOAT32;

import org.neboa.api.tensor.DType;
import org.neboa.nd4j.internal.kernels.Linked;

/**
 * The inner loops of matrix products, over one type of array. Each but {@link #dot} adds its terms
 * in the order of their index, so they all round alike.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
abstract class Tiles<A> {
  /** The rows of a dense tile. */
  static final int ROWS = 4;

  /** The width in vectors of the narrow and wide dense tiles, and of a sparse row's. */
  static final int NARROW = 2;

  static final int WIDE = 4;
  static final int SPARSE = 8;

  /** Where a matrix lies in an array: entry (i, j) is at {@code at + i * down + j * across}. */
  static final class Place<A> {
    A array;
    int at;
    int down;
    int across;

    Place(A array, int down, int across) {
      this.array = array;
      this.down = down;
      this.across = across;
    }
  }

  static Tiles<?> of(DType type) {
    return Linked.instance(Tiles.class, type == FLOAT32 ? "VectorFloatTiles" : "VectorDoubleTiles");
  }

  /**
   * {@code c = a b} on a tile, of whose rows {@code a} has the first {@code rows}. Rows of b and c
   * are contiguous.
   */
  abstract void wide(Place<A> a, int rows, Place<A> b, Place<A> c, int depth);

  abstract void narrow(Place<A> a, int rows, Place<A> b, Place<A> c, int depth);

  /**
   * Lists the entries of a's first row that are not 0, with their index times {@code scale}, and
   * says where the list ends.
   */
  abstract int list(Place<A> a, int depth, int scale, int[] offsets, A values, int from);

  /** One row of a tile, from such a list. */
  abstract void sparse(int[] offsets, A values, int from, int to, A b, int bAt, A c, int cAt);

  /** The scratch holds one vector. */
  abstract void dot(A x, int xAt, A y, int yAt, int length, A c, int cAt, A scratch);

  /** Copies a block between any two places. */
  abstract void move(Place<A> from, Place<A> to, int rows, int columns);
}
