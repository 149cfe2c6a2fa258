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

  private final class Worker {
    private final Workers.Range units;
    private final A h = loops.allocate(CHUNK * tile);
    private final A dh = loops.allocate(CHUNK * tile);
    private final A da = loops.allocate(CHUNK * tile);
    private final A weights = loops.allocate(tile);
    private final A sumV = loops.allocate(tile);
    private final A sumW = loops.allocate(tile);
    private A activations = loops.allocate(0);
    private int capacity;

    /**
     * The tile in hand: its first unit, how many of its units exist, and whether it has sums yet.
     */
    private int unit;

    private int width;
    private boolean begun;

    Worker(Workers.Range units) {
      this.units = units;
    }

    void run(List<A> operands, List<A> results) {
      for (unit = units.from(); unit < units.to(); unit += tile) {
        width = Math.min(tile, units.to() - unit);
        begun = false;
        for (Segments chunk : chunks) {
          activate(chunk, operands.get(1), operands.get(2));
          walkBack(chunk, operands.get(3), operands.get(4), results);
          begun = true;
        }
      }
    }

    private void activate(Segments chunk, A w, A c) {
      if (chunk.count() > capacity) {
        capacity = chunk.count() + chunk.count() / 4;
        activations = loops.allocate(Math.multiplyExact(capacity, tile));
      }
      load(c, 0, weights);
      for (int row = 0; row < chunk.rows().length(); row++) {
        System.arraycopy(weights, 0, activations, row * tile, tile);
      }
      for (int i = 0; i < shape.positions(); i++) {
        if (chunk.firstAt(i) < chunk.firstAt(i + 1)) {
          load(w, i, weights);
        }
        for (int segment = chunk.firstAt(i); segment < chunk.firstAt(i + 1); segment++) {
          loops.add(
              activations,
              chunk.previous(segment) * tile,
              weights,
              0,
              activations,
              segment * tile,
              tile);
        }
      }
      loops.activate(shape.activation(), activations, activations, 0, chunk.count() * tile);
    }

    private void walkBack(Segments chunk, A v, A g, List<A> results) {
      int rows = chunk.rows().length();
      for (int row = 0; row < rows; row++) {
        System.arraycopy(activations, chunk.lastOf(row) * tile, h, row * tile, tile);
      }
      loops.fill(da, 0, rows * tile, 0);
      for (int i = shape.positions() - 1; i >= 0; i--) {
        resume(results.get(0), i, sumW);
        for (int segment = chunk.firstAt(i); segment < chunk.firstAt(i + 1); segment++) {
          int at = chunk.rowOf(segment) * tile;
          loops.settle(shape.activation(), h, dh, da, at, sumW);
          System.arraycopy(activations, chunk.previous(segment) * tile, h, at, tile);
        }
        store(sumW, results.get(0), i);
        load(v, i, weights);
        resume(results.get(2), i, sumV);
        loops.spread(
            g,
            chunk.rows().from() * shape.positions() + i,
            shape.positions(),
            rows,
            weights,
            sumV,
            h,
            dh);
        store(sumV, results.get(2), i);
      }
      resume(results.get(1), 0, sumW);
      for (int row = 0; row < rows; row++) {
        loops.settle(shape.activation(), h, dh, da, row * tile, sumW);
      }
      store(sumW, results.get(1), 0);
    }

    private void resume(A gradient, int position, A sum) {
      if (begun) {
        load(gradient, position, sum);
      } else {
        loops.fill(sum, 0, tile, 0);
      }
    }

    private void load(A matrix, int position, A into) {
      System.arraycopy(matrix, position * shape.hidden() + unit, into, 0, width);
    }

    private void store(A from, A matrix, int position) {
      System.arraycopy(from, 0, matrix, position * shape.hidden() + unit, width);
    }
  }
}
