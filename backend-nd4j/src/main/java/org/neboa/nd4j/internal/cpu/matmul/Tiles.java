package org.neboa.nd4j.internal.cpu.matmul;

import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Simd;

/** One thread's products of matrices that are already in its cache, for use inside a kernel. */
final class Tiles<A> {
  private static final boolean TALL_FITS = Simd.registers() > 16;

  /** The columns of a tile. A matrix that fills an array this wide is multiplied where it lies. */
  final int width;

  private final PrimitiveLoops<A> loops;
  private final Microkernels<A> microkernels;
  private final Matrix<A> edge;
  private final Matrix<A> packed;
  private final Matrix<A> zeros;

  /** For products of at most this depth. */
  Tiles(Cpu<A> cpu, int depth) {
    this.loops = cpu.loops;
    this.microkernels = Simd.instance(Microkernels.class, cpu.type);
    this.width = Microkernels.NARROW * loops.lanes();
    this.edge = new Matrix<>(loops.allocate(Microkernels.TALL * width), width, 1);
    this.zeros = new Matrix<>(loops.allocate(width), 0, 1);
    this.packed = new Matrix<>(loops.allocate(depth * width), width, 1);
  }

  /** {@code c = a b}, where either the rows or the columns of a are contiguous. */
  void multiply(Matrix<A> a, Matrix<A> b, Matrix<A> c, int rows, int columns, int depth) {
    for (int column = 0; column < columns; column += width) {
      int count = Math.min(width, columns - column);
      boolean isPanel =
          b.at == 0 && b.rowStride == width && b.columnStride == 1 && columns == width;
      if (!isPanel) {
        if (count < width) {
          // Leftovers in the padding might be subnormal, which makes multiplication slow.
          loops.fill(packed.array, 0, depth * width, 0);
        }
        copy(b.at(b.at + column * b.columnStride), packed, depth, count);
      }
      Matrix<A> result = c.at(c.at + column * c.columnStride);
      multiplyPanel(a.at(a.at), isPanel ? b : packed, result, rows, count, depth);
    }
  }

  void copy(Matrix<A> from, Matrix<A> to, int rows, int columns) {
    microkernels.copy(from, to, rows, columns);
  }

  /** Moves a and c down their rows as it goes. */
  private void multiplyPanel(
      Matrix<A> a, Matrix<A> panel, Matrix<A> c, int rows, int columns, int depth) {
    boolean direct = columns == width && c.columnStride == 1;
    for (int left = rows; left > 0; ) {
      boolean tall = TALL_FITS && left >= Microkernels.TALL;
      int height = tall ? Microkernels.TALL : Math.min(Microkernels.ROWS, left);
      boolean inPlace = direct && height >= Microkernels.ROWS;
      Matrix<A> target = inPlace ? c : edge;
      if (!tall) {
        microkernels.narrow(a, height, panel, zeros, target, depth);
      } else if (a.columnStride == 1) {
        microkernels.tallByRows(a, panel.array, target, depth);
      } else {
        microkernels.tallByColumns(a, panel.array, target, depth);
      }
      if (!inPlace) {
        copy(edge, c, height, columns);
      }
      a.at += height * a.rowStride;
      c.at += height * c.rowStride;
      left -= height;
    }
  }
}
