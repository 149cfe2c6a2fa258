package org.neboa.nd4j.internal.kernels;

import java.util.List;

/**
 * The gradients of NADE's logits. Hidden units are independent here, so threads take tiles of them
 * and never add into the same place. A tile goes backwards through stretches of positions; each
 * stretch's activations are computed again, which is cheaper than fetching them from memory.
 */
final class NadeAdjoint<A> implements FusedKernel<A> {
  /** The most rows whose tiles fit the first-level cache together. */
  private static final int CHUNK = 56;

  /** The most positions whose activations fit the second-level cache. */
  private static final int STRETCH = 128;

  private final Loops<A> loops;
  private final NadeShape shape;
  private final int tile;
  private final List<Workers.Range> stretches;

  /** For each stretch, its chunks of rows. */
  private final List<List<Segments>> chunks;

  private final List<Worker> workers;

  NadeAdjoint(Loops<A> loops, NadeShape shape) {
    this.loops = loops;
    this.shape = shape;
    this.tile = loops.tile();
    this.stretches = NadeShape.cut(shape.positions(), STRETCH);
    this.chunks =
        stretches.stream()
            .map(
                stretch ->
                    NadeShape.cut(shape.rows(), CHUNK).stream()
                        .map(rows -> new Segments(rows, stretch, shape.positions()))
                        .toList())
            .toList();
    this.workers = shape.splitHidden(tile).stream().map(Worker::new).toList();
  }

  @Override
  public void run(List<A> operands, List<A> results) {
    shape
        .workers()
        .run(
            shape.workers().split(chunks.size(), 1, 1),
            part ->
                chunks
                    .subList(part.from(), part.to())
                    .forEach(
                        stretch -> stretch.forEach(chunk -> chunk.find(loops, operands.get(0)))));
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
    private final A dc = loops.allocate(tile);
    private final A w = loops.allocate(shape.positions() * tile);
    private final A dw = loops.allocate(STRETCH * tile);
    private final A v = loops.allocate(STRETCH * tile);
    private final A dv = loops.allocate(STRETCH * tile);
    private final A activations =
        loops.allocate(CHUNK * (stretches.get(stretches.size() - 1).length() + 1) * tile);

    /**
     * Every row's input sums at the start of each stretch, and their gradients from the later
     * stretches.
     */
    private final List<A> starts =
        stretches.stream().map(each -> loops.allocate(shape.rows() * tile)).toList();

    private final A later = loops.allocate(shape.rows() * tile);

    private int unit;

    Worker(Workers.Range units) {
      this.units = units;
    }

    void run(List<A> operands, List<A> results) {
      for (unit = units.from(); unit < units.to(); unit += tile) {
        pack(operands.get(1), 0, shape.positions(), w);
        sumForwards(operands.get(2));
        loops.fill(later, 0, shape.rows() * tile, 0);
        for (int s = stretches.size() - 1; s >= 0; s--) {
          Workers.Range stretch = stretches.get(s);
          pack(operands.get(3), stretch.from(), stretch.length(), v);
          loops.fill(dw, 0, stretch.length() * tile, 0);
          loops.fill(dv, 0, stretch.length() * tile, 0);
          loops.fill(dc, 0, tile, 0);
          for (Segments chunk : chunks.get(s)) {
            activate(chunk, stretch, starts.get(s));
            walkBack(chunk, stretch.length(), operands.get(4));
          }
          unpack(dw, stretch.from(), stretch.length(), results.get(0));
          unpack(dv, stretch.from(), stretch.length(), results.get(2));
        }
        boolean shared = shape.biasStride() == 0;
        unpack(shared ? dc : later, 0, shared ? 1 : shape.rows(), results.get(1));
      }
    }

    private void sumForwards(A c) {
      for (int row = 0; row < shape.rows(); row++) {
        System.arraycopy(
            c,
            row * shape.biasStride() + unit,
            starts.get(0),
            row * tile,
            Math.min(tile, units.to() - unit));
      }
      for (int s = 0; s + 1 < stretches.size(); s++) {
        System.arraycopy(starts.get(s), 0, starts.get(s + 1), 0, shape.rows() * tile);
        for (Segments chunk : chunks.get(s)) {
          add(chunk, stretches.get(s), starts.get(s + 1));
        }
      }
    }

    private void add(Segments chunk, Workers.Range stretch, A sums) {
      for (int i = 0; i < stretch.length(); i++) {
        for (int segment = chunk.firstAt(i); segment < chunk.firstAt(i + 1); segment++) {
          loops.addTile(
              sums,
              (chunk.rows().from() + chunk.rowOf(segment)) * tile,
              w,
              (stretch.from() + i) * tile,
              sums,
              (chunk.rows().from() + chunk.rowOf(segment)) * tile);
        }
      }
    }

    private void activate(Segments chunk, Workers.Range stretch, A sums) {
      System.arraycopy(
          sums, chunk.rows().from() * tile, activations, 0, chunk.rows().length() * tile);
      for (int i = 0; i < stretch.length(); i++) {
        for (int segment = chunk.firstAt(i); segment < chunk.firstAt(i + 1); segment++) {
          loops.addTile(
              activations,
              chunk.previous(segment) * tile,
              w,
              (stretch.from() + i) * tile,
              activations,
              segment * tile);
        }
      }
      loops.activate(shape.activation(), activations, activations, 0, chunk.count() * tile);
    }

    private void walkBack(Segments chunk, int positions, A g) {
      int rows = chunk.rows().length();
      for (int row = 0; row < rows; row++) {
        System.arraycopy(activations, chunk.lastOf(row) * tile, h, row * tile, tile);
      }
      System.arraycopy(later, chunk.rows().from() * tile, da, 0, rows * tile);
      for (int i = positions - 1; i >= 0; i--) {
        for (int segment = chunk.firstAt(i); segment < chunk.firstAt(i + 1); segment++) {
          int at = chunk.rowOf(segment) * tile;
          loops.settle(shape.activation(), h, dh, da, at, dw, i * tile);
          System.arraycopy(activations, chunk.previous(segment) * tile, h, at, tile);
        }
        loops.spread(g, chunk.start() + i, shape.positions(), rows, v, dv, i * tile, h, dh);
      }
      for (int row = 0; row < rows; row++) {
        loops.settle(shape.activation(), h, dh, da, row * tile, dc, 0);
      }
      System.arraycopy(da, 0, later, chunk.rows().from() * tile, rows * tile);
    }

    private void pack(A matrix, int first, int rows, A packed) {
      for (int i = 0; i < rows; i++) {
        System.arraycopy(
            matrix,
            (first + i) * shape.hidden() + unit,
            packed,
            i * tile,
            Math.min(tile, units.to() - unit));
      }
    }

    private void unpack(A packed, int first, int rows, A matrix) {
      for (int i = 0; i < rows; i++) {
        System.arraycopy(
            packed,
            i * tile,
            matrix,
            (first + i) * shape.hidden() + unit,
            Math.min(tile, units.to() - unit));
      }
    }
  }
}
