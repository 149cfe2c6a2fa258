package org.neboa.nd4j.internal.cpu.matmul;

import java.util.ArrayList;
import java.util.List;
import org.neboa.nd4j.internal.cpu.loops.Aligned;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.plan.Workers;
import org.neboa.nd4j.internal.plan.Workers.Range;

/**
 * A product computed in tiles, small blocks of the result that stay in registers (Goto and van de
 * Geijn 2008). A block of b is packed in panels as wide as a tile, and stays in the second-level
 * cache. A tile's rows of a stay in the first, and are multiplied by each panel.
 */
final class DenseMatmul<A> {
  /** Fewer multiplications of vectors than this are not worth a second thread. */
  static final int MIN_PER_THREAD = 10_000;

  /** The panels of a block, which take 256 KB with AVX2. */
  private static final int PANELS = 16;

  /** With fewer rows than this, packing b costs more than it saves. */
  private static final int MIN_ROWS_TO_PACK = 10;

  private final MatmulLayout layout;
  private final PrimitiveLoops<A> loops;
  private final Microkernels<A> microkernels;
  private final Cpu<A> cpu;
  private final int width;
  private final Matrix<A> zeros;
  private final List<Range> depths;
  private final List<Share<A>> shares = new ArrayList<>();

  /** One thread's block of each of its matrices, and its scratch arrays. */
  private record Share<A>(
      Range matrices, Range rows, Range columns, A packedRows, Aligned<A> panels, A edge) {}

  DenseMatmul(MatmulLayout layout, Cpu<A> cpu) {
    this.layout = layout;
    this.loops = cpu.loops;
    this.microkernels = Simd.instance(Microkernels.class, cpu.type);
    this.cpu = cpu;
    this.width = Microkernels.NARROW * loops.lanes();
    this.zeros = new Matrix<>(loops.allocate(width), 0, 1);
    this.depths = Workers.pieces(layout.depth(), Microkernels.PACKED_DEPTH);
    double vectors = (double) layout.matrices() * layout.rows() * layout.columns() / loops.lanes();
    int threads =
        (int)
            Math.max(1, Math.min(cpu.workers.threads(), vectors * layout.depth() / MIN_PER_THREAD));
    List<Range> stacks = Workers.cut(layout.matrices(), 1, threads);
    int each = threads / stacks.size();
    int rowCuts = layout.cheapestRowCuts(each, loops.lanes());
    for (Range matrices : stacks) {
      for (Range rows : Workers.cut(layout.rows(), Microkernels.PACKED_ROWS, rowCuts)) {
        for (Range columns : Workers.cut(layout.columns(), width, each / rowCuts)) {
          int thread = shares.size();
          int panelled = Math.min(PANELS * width, MatmulLayout.roundUp(columns.length(), width));
          Aligned<A> panels =
              cpu.aligned(thread, panelled * Math.min(Microkernels.PACKED_DEPTH, layout.depth()));
          A packedRows =
              cpu.scratch(thread, 0, Microkernels.PACKED_ROWS * Microkernels.PACKED_STRIDE);
          A edge = cpu.scratch(thread, 1, Microkernels.PACKED_ROWS * width);
          shares.add(new Share<>(matrices, rows, columns, packedRows, panels, edge));
        }
      }
    }
  }

  void run(A a, A b, A c) {
    cpu.workers.run(shares, share -> new Pass(share, a, b, c).run());
  }

  /**
   * One thread's way through its share. The thread makes it anew, so that the indices that it
   * changes share no cache line with another's.
   */
  private final class Pass {
    private final Share<A> share;
    private final Matrix<A> a;
    private final Matrix<A> b;
    private final Matrix<A> c;
    private final Matrix<A> packedRows;
    private final Matrix<A> panel;
    private final Matrix<A> edge;
    private final int origin;

    Pass(Share<A> share, A left, A right, A result) {
      this.share = share;
      this.a = layout.a().in(left);
      this.b = layout.b().in(right);
      this.c = layout.c().in(result);
      this.packedRows = new Matrix<>(share.packedRows, Microkernels.PACKED_STRIDE, 1);
      this.panel = new Matrix<>(share.panels.array, width, 1);
      this.edge = new Matrix<>(share.edge, width, 1);
      this.origin = share.panels.start();
    }

    void run() {
      Range columns = share.columns;
      for (int matrix = share.matrices.from(); matrix < share.matrices.to(); matrix++) {
        for (int column = columns.from(); column < columns.to(); column += PANELS * width) {
          for (Range terms : depths) {
            block(matrix, terms, column, Math.min(PANELS * width, columns.to() - column));
          }
        }
      }
    }

    private void block(int matrix, Range terms, int column, int count) {
      Range rows = share.rows;
      int depth = terms.length();

      int aAt = matrix * layout.rows() * layout.depth() + terms.from() * a.columnStride;
      int bAt =
          matrix * layout.depth() * layout.columns()
              + terms.from() * b.rowStride
              + column * b.columnStride;
      int cAt = matrix * layout.rows() * layout.columns() + column * c.columnStride;
      // A thin a reads b where it lies, up to the last whole panel.
      int unpacked =
          b.columnStride == 1 && rows.length() < MIN_ROWS_TO_PACK ? count - count % width : 0;
      for (int first = unpacked; first < count; first += width) {
        b.at = bAt + first * b.columnStride;
        panel.at = origin + first * depth;
        pack(depth, Math.min(width, count - first));
      }
      // Transposing the rows of a for a single panel would cost as much as the product.
      boolean packsRows = unpacked == 0 && (a.columnStride == 1 || count > width);
      for (int row = rows.from(), height; row < rows.to(); row += height) {
        boolean tall = packsRows && rows.to() - row >= Microkernels.PACKED_ROWS;
        height = tall ? Microkernels.PACKED_ROWS : Math.min(Microkernels.ROWS, rows.to() - row);
        a.at = aAt + row * a.rowStride;
        if (tall) {
          microkernels.copy(a, packedRows, height, depth);
        }
        for (int first = 0; first < count; first += width) {
          b.at = bAt + first;
          c.at = cAt + row * c.rowStride + first * c.columnStride;
          panel.at = origin + first * depth;
          tile(first < unpacked ? b : panel, terms, height, Math.min(width, count - first));
        }
      }
    }

    private void pack(int depth, int count) {
      if (count < width) {
        // Leftovers in the padding might be subnormal, which makes multiplication slow.
        loops.fill(panel.array, panel.at, panel.at + depth * width, 0);
      }
      microkernels.copy(b, panel, depth, count);
    }

    /** Later terms go on from the sums so far, so that all are added in their order. */
    private void tile(Matrix<A> right, Range terms, int height, int count) {
      boolean inPlace = height >= Microkernels.ROWS && count == width && c.columnStride == 1;
      Matrix<A> target = inPlace ? c : edge;
      Matrix<A> start = terms.from() == 0 ? zeros : target;
      if (start == edge) {
        microkernels.copy(c, edge, height, count);
      }
      if (height == Microkernels.PACKED_ROWS) {
        microkernels.packed(packedRows.array, right.array, right.at, start, target, terms.length());
      } else {
        microkernels.narrow(a, height, right, start, target, terms.length());
      }
      if (!inPlace) {
        microkernels.copy(edge, c, height, count);
      }
    }
  }
}
