package org.neboa.nd4j.internal.cpu.matmul;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.nd4j.internal.cpu.loops.Aligned;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Scratch;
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
  private final PrimitiveLoops<A> loops;
  private final Microkernels<A> microkernels;
  private final Workers workers;
  private final int width;
  private final List<Workers.Range> rowRanges;
  private final List<Workers.Range> tileRanges;
  private final List<Aligned<A>> panels;
  private final int[] ends;
  private int[] offsets = new int[0];
  private A values;

  SparseMatmul(
      MatmulLayout layout, Scratch<A> scratch, Microkernels<A> microkernels, Workers workers) {
    this.layout = layout;
    this.loops = scratch.loops();
    this.microkernels = microkernels;
    this.workers = workers;
    this.width = Microkernels.SPARSE * loops.lanes();
    this.rowRanges = workers.split(layout.rows(), 1, DenseMatmul.MIN_PER_THREAD / layout.depth());
    this.tileRanges =
        workers.split(
            ((layout.columns() - 1) / width + 1) * layout.rows(),
            1,
            DenseMatmul.MIN_PER_THREAD / layout.depth());
    this.panels =
        IntStream.range(0, layout.rows() < MIN_ROWS_TO_PACK ? 0 : tileRanges.size())
            .mapToObj(thread -> scratch.aligned(thread, layout.depth() * width))
            .toList();
    this.ends = new int[layout.rows()];
    this.values = loops.allocate(0);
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
      filled += loops.get(a, (int) (size * probe / PROBES)) == 0 ? 0 : 1;
    }
    return filled < MAX_DENSITY * PROBES;
  }

  void run(A a, A b, A c) {
    if (offsets.length == 0) {
      offsets = new int[layout.rows() * layout.depth()];
      values = loops.allocate(offsets.length);
    }
    workers.run(rowRanges, rows -> findNonzeros(layout.a().in(a), rows));
    workers.run(tileRanges, part -> multiply(b, c, part));
  }

  private void findNonzeros(Microkernels.Matrix<A> a, Workers.Range rows) {
    for (int row = rows.from(); row < rows.to(); row++) {
      a.at = row * a.rowStride;
      ends[row] =
          microkernels.nonzeros(
              a,
              layout.depth(),
              panels.isEmpty() ? layout.columns() : width,
              offsets,
              values,
              row * layout.depth());
    }
  }

  /** The last panel overlaps the one before, so as to end with the row. Both write equal values. */
  private void multiply(A b, A c, Workers.Range part) {
    int rows = layout.rows();
    for (int next = part.from(); next < part.to(); next += rows - next % rows) {
      int column = Math.min(next / rows * width, layout.columns() - width);
      Microkernels.Matrix<A> panel = layout.b().in(b).at(column);
      if (!panels.isEmpty()) {
        Aligned<A> own = panels.get(tileRanges.indexOf(part));
        Microkernels.Matrix<A> packed =
            new Microkernels.Matrix<>(own.array, width, 1).at(own.start());
        microkernels.copy(panel, packed, layout.depth(), width);
        panel = packed;
      }
      for (int row = next % rows; row < Math.min(rows, next % rows + part.to() - next); row++) {
        microkernels.sparse(
            offsets,
            values,
            row * layout.depth(),
            ends[row],
            panel.array,
            panel.at,
            c,
            row * layout.columns() + column);
      }
    }
  }
}
