package org.neboa.nd4j.internal.cpu.matmul;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.nd4j.internal.cpu.loops.Aligned;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.plan.Workers;

/** A product that skips the zeros of a, which abound in rows of bits and after a ReLU. */
final class SparseMatmul<A> {
  /** Dense tiles reuse each vector of b for several rows, so they win unless a is mostly zeros. */
  private static final double MAX_DENSITY = 0.2;

  /** A prime, so that the probes do not fall in a few columns. */
  private static final int PROBES = 127;

  private static final int MIN_DEPTH = 32;

  /** A deeper panel of b would not stay in the second-level cache. */
  private static final int MAX_DEPTH = 3072;

  /** From this many rows on, panels are first copied to where their vectors load twice as fast. */
  private static final int MIN_ROWS_TO_PACK = 48;

  private final MatmulLayout layout;
  private final Microkernels<A> microkernels;
  private final Cpu<A> cpu;
  private final int width;
  private final List<Workers.Range> rowRanges;
  private final List<Workers.Range> tileRanges;
  private final List<Aligned<A>> panels;
  private final int[] ends;
  private int[] offsets = new int[0];
  private A values;

  SparseMatmul(MatmulLayout layout, Cpu<A> cpu) {
    this.layout = layout;
    this.microkernels = Simd.instance(Microkernels.class, cpu.type);
    this.cpu = cpu;
    this.width = Microkernels.SPARSE * cpu.loops.lanes();
    int least = DenseMatmul.MIN_PER_THREAD / layout.depth();
    this.rowRanges = cpu.workers.split(layout.rows(), 1, least);
    this.tileRanges =
        cpu.workers.split(((layout.columns() - 1) / width + 1) * layout.rows(), 1, least);
    this.panels =
        IntStream.range(0, layout.rows() < MIN_ROWS_TO_PACK ? 0 : tileRanges.size())
            .mapToObj(thread -> cpu.aligned(thread, layout.depth() * width))
            .toList();
    this.ends = new int[layout.rows()];
    this.values = cpu.loops.allocate(0);
  }

  static boolean supports(MatmulLayout layout, int lanes) {
    return layout.matrices() == 1
        && layout.b().columnStride() == 1
        && layout.depth() >= MIN_DEPTH
        && layout.depth() <= MAX_DEPTH
        && layout.columns() >= 2 * Microkernels.SPARSE * lanes;
  }

  /** Estimates the share of zeros from evenly spaced entries. */
  boolean isSparse(A a) {
    long size = (long) layout.rows() * layout.depth();
    int filled = 0;
    for (int probe = 0; probe < PROBES; probe++) {
      filled += cpu.loops.get(a, (int) (size * probe / PROBES)) == 0 ? 0 : 1;
    }
    return filled < MAX_DENSITY * PROBES;
  }

  void run(A a, A b, A c) {
    if (offsets.length == 0) {
      offsets = new int[layout.rows() * layout.depth()];
      values = cpu.loops.allocate(offsets.length);
    }
    cpu.workers.run(rowRanges, rows -> findNonzeros(layout.a().in(a), rows));
    cpu.workers.run(tileRanges, part -> multiply(b, c, part));
  }

  private void findNonzeros(Matrix<A> a, Workers.Range rows) {
    int scale = panels.isEmpty() ? layout.columns() : width;
    int depth = layout.depth();
    for (int row = rows.from(); row < rows.to(); row++) {
      a.at = row * a.rowStride;
      ends[row] = microkernels.nonzeros(a, depth, scale, offsets, values, row * depth);
    }
  }

  /** The last panel overlaps the one before, so as to end with the row. Both write equal values. */
  private void multiply(A b, A c, Workers.Range part) {
    int rows = layout.rows();
    for (int next = part.from(); next < part.to(); next += rows - next % rows) {
      int column = Math.min(next / rows * width, layout.columns() - width);
      Matrix<A> panel = layout.b().in(b).at(column);
      if (!panels.isEmpty()) {
        Aligned<A> own = panels.get(tileRanges.indexOf(part));
        Matrix<A> packed = new Matrix<>(own.array, width, 1).at(own.start());
        microkernels.copy(panel, packed, layout.depth(), width);
        panel = packed;
      }
      for (int row = next % rows; row < Math.min(rows, next % rows + part.to() - next); row++) {
        int from = row * layout.depth();
        int cAt = row * layout.columns() + column;
        microkernels.sparse(offsets, values, from, ends[row], panel.array, panel.at, c, cAt);
      }
    }
  }
}
