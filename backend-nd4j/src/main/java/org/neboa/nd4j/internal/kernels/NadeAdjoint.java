package org.neboa.nd4j.internal.kernels;

import java.util.List;
import java.util.stream.LongStream;

/**
 * The gradients of NADE's logits. Hidden units are independent here, so threads take tiles of them
 * and never add into the same place. For a tile, the activations are computed again, which is
 * cheaper than fetching them from memory, and then the positions are walked backwards.
 */
final class NadeAdjoint<A> implements FusedKernel<A> {
  /** The most rows whose tiles fit the first-level cache together. */
  private static final int CHUNK = 56;

  private final Loops<A> loops;
  private final NadeShape shape;
  private final int tile;
  private final List<Segments> chunks;
  private final List<Worker> workers;

  NadeAdjoint(Loops<A> loops, NadeShape shape) {
    this.loops = loops;
    this.shape = shape;
    this.tile = loops.tile();
    long rows = shape.rows();
    long count = (rows + CHUNK - 1) / CHUNK;
    this.chunks =
        LongStream.range(0, count)
            .mapToObj(
                i -> new Workers.Range((int) (rows * i / count), (int) (rows * (i + 1) / count)))
            .map(range -> new Segments(range, shape.positions()))
            .toList();
    this.workers = shape.splitHidden(tile).stream().map(Worker::new).toList();
  }

  @Override
  public void run(List<A> operands, List<A> results) {
    chunks.forEach(chunk -> chunk.find(loops, operands.get(0)));
    shape.workers().run(workers, worker -> worker.run(operands, results));
  }

  /**
   * A tile's columns of the weights and of their gradients are kept packed, one position after
   * another.
   */
  private final class Worker {
    private final Workers.Range units;
    private final A h = loops.allocate(CHUNK * tile);
    private final A dh = loops.allocate(CHUNK * tile);
    private final A da = loops.allocate(CHUNK * tile);
    private final A c = loops.allocate(tile);
    private final A dc = loops.allocate(tile);
    private final A w = loops.allocate(shape.positions() * tile);
    private final A dw = loops.allocate(shape.positions() * tile);
    private final A v = loops.allocate(shape.positions() * tile);
    private final A dv = loops.allocate(shape.positions() * tile);
    private A activations = loops.allocate(0);
    private int capacity;

    Worker(Workers.Range units) {
      this.units = units;
    }

    void run(List<A> operands, List<A> results) {
      int positions = shape.positions();
      for (int unit = units.from(); unit < units.to(); unit += tile) {
        pack(operands.get(1), unit, positions, w);
        pack(operands.get(2), unit, 1, c);
        pack(operands.get(3), unit, positions, v);
        loops.fill(dw, 0, positions * tile, 0);
        loops.fill(dc, 0, tile, 0);
        loops.fill(dv, 0, positions * tile, 0);
        for (Segments chunk : chunks) {
          activate(chunk);
          walkBack(chunk, operands.get(4));
        }
        unpack(dw, unit, positions, results.get(0));
        unpack(dc, unit, 1, results.get(1));
        unpack(dv, unit, positions, results.get(2));
      }
    }

    /** Until the walk back, dh is free to hold the rows' input sums. */
    private void activate(Segments chunk) {
      if (chunk.count() > capacity) {
        capacity = chunk.count() + chunk.count() / 4;
        activations = loops.allocate(Math.multiplyExact(capacity, tile));
      }
      for (int row = 0; row < chunk.rows().length(); row++) {
        System.arraycopy(c, 0, dh, row * tile, tile);
      }
      loops.activate(shape.activation(), dh, activations, 0, chunk.rows().length() * tile);
      for (int i = 0; i < shape.positions(); i++) {
        int first = chunk.firstAt(i);
        int end = chunk.firstAt(i + 1);
        for (int segment = first; segment < end; segment++) {
          loops.accumulate(
              dh, chunk.rowOf(segment) * tile, w, i * tile, activations, segment * tile);
        }
        loops.activate(
            shape.activation(), activations, activations, first * tile, (end - first) * tile);
      }
    }

    private void walkBack(Segments chunk, A g) {
      int rows = chunk.rows().length();
      for (int row = 0; row < rows; row++) {
        System.arraycopy(activations, chunk.lastOf(row) * tile, h, row * tile, tile);
      }
      loops.fill(dh, 0, rows * tile, 0);
      loops.fill(da, 0, rows * tile, 0);
      for (int i = shape.positions() - 1; i >= 0; i--) {
        for (int segment = chunk.firstAt(i); segment < chunk.firstAt(i + 1); segment++) {
          int at = chunk.rowOf(segment) * tile;
          loops.settle(shape.activation(), h, dh, da, at, dw, i * tile);
          System.arraycopy(activations, chunk.previous(segment) * tile, h, at, tile);
        }
        loops.spread(
            g,
            chunk.rows().from() * shape.positions() + i,
            shape.positions(),
            rows,
            v,
            dv,
            i * tile,
            h,
            dh);
      }
      for (int row = 0; row < rows; row++) {
        loops.settle(shape.activation(), h, dh, da, row * tile, dc, 0);
      }
    }

    private void pack(A matrix, int unit, int rows, A packed) {
      for (int i = 0; i < rows; i++) {
        System.arraycopy(
            matrix, i * shape.hidden() + unit, packed, i * tile, Math.min(tile, units.to() - unit));
      }
    }

    private void unpack(A packed, int unit, int rows, A matrix) {
      for (int i = 0; i < rows; i++) {
        System.arraycopy(
            packed, i * tile, matrix, i * shape.hidden() + unit, Math.min(tile, units.to() - unit));
      }
    }
  }
}
