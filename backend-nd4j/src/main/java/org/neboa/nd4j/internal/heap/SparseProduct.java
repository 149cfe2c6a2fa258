package org.neboa.nd4j.internal.heap;

import java.util.List;
import org.neboa.nd4j.internal.kernels.Workers;

/** A product that skips the zeros of its left factor, as rows of bits and rectified units allow. */
final class SparseProduct<A> {
  /** Each term here loads a vector that dense tiles would share, so most must be skipped. */
  private static final double MOST_DENSITY = 0.2;

  /** A prime, so that the probes do not fall in a few columns. */
  private static final int PROBES = 127;

  private static final int LEAST_DEPTH = 32;

  private final Factors f;
  private final Arithmetic<A> arithmetic;
  private final Tiles<A> tiles;
  private final Workers workers;
  private final int width;
  private final List<Workers.Range> listers;
  private final List<Workers.Range> multipliers;
  private final int[] ends;
  private int[] offsets = new int[0];
  private A values;

  SparseProduct(Factors f, Arithmetic<A> arithmetic, Tiles<A> tiles, Workers workers) {
    this.f = f;
    this.arithmetic = arithmetic;
    this.tiles = tiles;
    this.workers = workers;
    this.width = Tiles.SPARSE * arithmetic.lanes();
    this.listers = workers.split(f.rows(), 1, DenseProduct.LEAST_PER_THREAD / f.depth());
    this.multipliers =
        workers.split(
            ((f.columns() - 1) / width + 1) * f.rows(),
            1,
            DenseProduct.LEAST_PER_THREAD / f.depth());
    this.ends = new int[f.rows()];
    this.values = arithmetic.allocate(0);
  }

  static boolean suits(Factors f, int lanes) {
    return f.matrices() == 1
        && f.b().across() == 1
        && f.depth() >= LEAST_DEPTH
        && f.columns() >= 2 * Tiles.SPARSE * lanes;
  }

  boolean pays(A a) {
    long size = (long) f.rows() * f.depth();
    int filled = 0;
    for (int probe = 0; probe < PROBES; probe++) {
      filled += arithmetic.get(a, (int) (size * probe / PROBES)) == 0 ? 0 : 1;
    }
    return filled < MOST_DENSITY * PROBES;
  }

  void run(A a, A b, A c) {
    if (offsets.length == 0) {
      offsets = new int[f.rows() * f.depth()];
      values = arithmetic.allocate(offsets.length);
    }
    workers.run(listers, rows -> list(f.a().in(a), rows));
    workers.run(multipliers, part -> multiply(b, c, part));
  }

  private void list(Tiles.Place<A> a, Workers.Range rows) {
    for (int row = rows.from(); row < rows.to(); row++) {
      a.at = row * a.down;
      ends[row] = tiles.list(a, f.depth(), f.columns(), offsets, values, row * f.depth());
    }
  }

  /** The last panel is moved back to end with the row, and writes some entries again, unchanged. */
  private void multiply(A b, A c, Workers.Range part) {
    for (int next = part.from(); next < part.to(); next++) {
      int row = next % f.rows();
      int column = Math.min(next / f.rows() * width, f.columns() - width);
      tiles.sparse(
          offsets, values, row * f.depth(), ends[row], b, column, c, row * f.columns() + column);
    }
  }
}
