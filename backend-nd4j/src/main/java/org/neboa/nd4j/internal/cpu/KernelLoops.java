package org.neboa.nd4j.internal.cpu;

import java.util.List;
import org.neboa.api.tensor.Kernel;
import org.neboa.nd4j.internal.cpu.loops.ArrayLoops;

/**
 * The inner loops of the kernels, over {@code float[]} or {@code double[]}. Lengths are multiples
 * of {@link #lanes}, and a tile is {@link #tile} consecutive values.
 */
abstract class KernelLoops<A> extends ArrayLoops<A> {
  /** The rows that {@link #dots} takes at once: enough sums to keep the multipliers busy. */
  static final int DOTS = 8;

  /** The activation function of NADE's hidden units. */
  enum Activation {
    SIGMOID,
    RELU
  }

  final int tile;

  KernelLoops(Class<A> type, int lanes, int tile) {
    super(type, lanes);
    this.tile = tile;
  }

  /** {@code sum += w}, on the tiles of x at these indices. */
  abstract void addTile(A x, int sum, int w);

  /**
   * {@code a += w} and {@code h = activation(a)}, where a and h are at two indices of x. An a that
   * is not finite may give NaN.
   */
  abstract void advance(Activation activation, A x, int a, int h, A w, int wAt, int length);

  /**
   * The products of a row of v with {@link #DOTS} rows of h, a stride apart. The scratch holds two
   * vectors.
   */
  abstract void dots(
      A v, int vAt, A h, int hAt, int stride, int length, A scratch, double[] products);

  /** Adds the tiles at {@code tiles[from..to)} to one of x, with weights a stride apart in g. */
  abstract void addWeighted(int[] tiles, int from, int to, A g, int gAt, int stride, A x, int at);

  /** On these tiles of x: {@code da += dh activation'(h)}, {@code dh = 0}, {@code sum += da}. */
  abstract void activationGradients(Activation activation, A x, int h, int dh, int da, int sum);

  /** {@link Kernel#ADAM} on a range of any length. Results may be their operands. */
  abstract void adam(List<A> operands, List<A> results, int from, int to);
}
