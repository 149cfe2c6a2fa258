package org.neboa.nd4j.internal.cpu.fused;

import java.util.List;
import org.neboa.api.tensor.Kernel;
import org.neboa.nd4j.internal.cpu.loops.ArrayLoops;

/**
 * The inner loops of the kernels, over one type of array. Lengths are multiples of {@link #lanes},
 * and a tile is {@link #tile} consecutive values.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
abstract class KernelLoops<A> extends ArrayLoops<A> {
  /**
   * How many rows and positions {@link #dots} takes at once, so that each load serves several
   * products.
   */
  static final int DOTS = 4;

  final int tile;

  KernelLoops(Class<A> type, int lanes, int tile) {
    super(type, lanes);
    this.tile = tile;
  }

  /** {@code sum = x + y}. */
  abstract void add(A x, int xAt, A y, int yAt, A sum, int at, int length);

  /** {@link #add} on one tile, whose fixed length the compiler unrolls. */
  abstract void addTile(A x, int xAt, A y, int yAt, A sum, int at);

  /** {@code h = activation(a)}, at the same indices. An input of minus infinity gives about 0. */
  abstract void activate(Activation activation, A a, A h, int at, int length);

  /**
   * {@link #rowDots} for {@link #DOTS} consecutive rows of {@code h}, one after another from the
   * start of {@code out}.
   */
  abstract void dots(A v, int vAt, int stride, A h, int hAt, int length, A out);

  /**
   * The products of a row of {@code h} with {@link #DOTS} rows of {@code v}, each left as a vector
   * of partial sums.
   */
  abstract void rowDots(A v, int vAt, int stride, A h, int hAt, int length, A out, int at);

  /** Adds up one such vector of partial sums. */
  abstract double sumLanes(A lanes, int at);

  /**
   * For each row r, with its tiles of {@code h} and {@code dh} and the number {@code g[at + r *
   * stride]}: {@code dh += g v} and {@code dv += g h}.
   */
  abstract void outputGradients(A g, int at, int stride, int rows, A v, A dv, int vAt, A h, A dh);

  /**
   * On the tiles at an index: {@code da += dh activation'(h)}, {@code dh = 0}, {@code sum += da}.
   */
  abstract void activationGradients(
      Activation activation, A h, A dh, A da, int at, A sum, int sumAt);

  /** {@link Kernel#ADAM} on a range of any length. Results may be their operands. */
  abstract void adam(List<A> operands, List<A> results, int from, int to);
}
