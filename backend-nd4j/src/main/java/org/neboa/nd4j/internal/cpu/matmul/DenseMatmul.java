package org.neboa.nd4j.internal.cpu.matmul;

import java.util.ArrayList;
import java.util.List;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Scratch;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * A product computed in tiles, small blocks of the result that stay in registers. The columns of b
 * go in panels as wide as a tile. Each panel is packed once, and multiplied by all the rows of a.
 */
final class DenseMatmul<A> {
  /** Fewer multiplications of vectors than this are not worth a second thread. */
  static final int MIN_PER_THREAD = 10_000;

  /** With fewer rows than this, packing costs more than it saves. */
  private static final int MIN_ROWS_TO_PACK = 24;

  /** A wide tile needs more than 16 registers. */
  private static final int VECTORS = Simd.bits() >= 512 ? Microkernels.WIDE : Microkernels.NARROW;

  private final MatmulLayout layout;
  private final PrimitiveLoops<A> loops;
  private final Microkernels<A> microkernels;
  private final Workers workers;
  private final int width;
  private final int panels;
  private final int blocks;
  private final List<Part> parts = new ArrayList<>();

  DenseMatmul(
      MatmulLayout layout, Scratch<A> scratch, Microkernels<A> microkernels, Workers workers) {
    this.layout = layout;
    this.loops = scratch.loops();
    this.microkernels = microkernels;
    this.workers = workers;
    this.width = VECTORS * loops.lanes();
    this.panels = (layout.columns() - 1) / width + 1;
    this.blocks = (layout.rows() - 1) / Microkernels.ROWS + 1;
    for (Workers.Range range :
        workers.split(
            layout.matrices() * panels * blocks,
            1,
            MIN_PER_THREAD / (Microkernels.ROWS * Microkernels.WIDE * layout.depth()))) {
      parts.add(
          new Part(
              range, scratch.array(parts.size(), 0, (layout.depth() + Microkernels.ROWS) * width)));
    }
  }

  void run(A a, A b, A c) {
    workers.run(parts, part -> part.run(a, b, c));
  }

  private final class Part {
    private final Workers.Range range;
    private final Microkernels.Matrix<A> a;
    private final Microkernels.Matrix<A> b;
    private final Microkernels.Matrix<A> c;
    private final Microkernels.Matrix<A> packed;
    private final Microkernels.Matrix<A> tile;

    Part(Workers.Range range, A scratch) {
      this.range = range;
      this.a = layout.a().in(scratch);
      this.b = layout.b().in(scratch);
      this.c = layout.c().in(scratch);
      this.packed = new Microkernels.Matrix<>(scratch, width, 1);
      this.tile = new Microkernels.Matrix<>(scratch, width, 1);
      tile.at = layout.depth() * width;
    }

    void run(A left, A right, A result) {
      a.array = left;
      b.array = right;
      c.array = result;
      for (int next = range.from(); next < range.to(); next += blocks - next % blocks) {
        int first = next % blocks;
        panel(
            next / blocks / panels,
            next / blocks % panels * width,
            first,
            Math.min(blocks, first + range.to() - next));
      }
    }

    private void panel(int matrix, int column, int fromBlock, int toBlock) {
      int columns = Math.min(width, layout.columns() - column);
      int computed = MatmulLayout.roundUp(columns, Microkernels.NARROW * loops.lanes());
      b.at = matrix * layout.depth() * layout.columns() + column * b.columnStride;
      boolean packs =
          b.columnStride != 1 || columns < computed || layout.rows() >= MIN_ROWS_TO_PACK;
      if (packs) {
        if (columns < computed) {
          // Leftovers in the padding might be subnormal, which makes multiplication slow.
          loops.fill(packed.array, 0, tile.at, 0);
        }
        microkernels.copy(b, packed, layout.depth(), columns);
      }
      for (int row = fromBlock * Microkernels.ROWS;
          row < toBlock * Microkernels.ROWS;
          row += Microkernels.ROWS) {
        int rows = Math.min(Microkernels.ROWS, layout.rows() - row);
        a.at = matrix * layout.rows() * layout.depth() + row * a.rowStride;
        c.at =
            matrix * layout.rows() * layout.columns() + row * c.rowStride + column * c.columnStride;
        boolean inPlace = rows == Microkernels.ROWS && columns == computed && c.columnStride == 1;
        if (computed == Microkernels.WIDE * loops.lanes()) {
          microkernels.wide(a, rows, packs ? packed : b, inPlace ? c : tile, layout.depth());
        } else {
          microkernels.narrow(a, rows, packs ? packed : b, inPlace ? c : tile, layout.depth());
        }
        if (!inPlace) {
          microkernels.copy(tile, c, rows, columns);
        }
      }
    }
  }
}
