package org.neboa.nd4j.internal.cpu.fused;

import java.util.List;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * The gradients of NADE's logits. Hidden units are independent here, so each thread takes its own
 * tiles of units and no two write to the same place. For each tile, the positions are visited in
 * blocks, from last to first. A block's activations are recomputed, which is faster than storing
 * them in the forward pass and reading them back from memory.
 */
final class NadeBackward<A> {
  /** The most rows whose tiles fit the first-level cache together. */
  private static final int CHUNK = 56;

  /** The most positions whose activations fit the second-level cache. */
  private static final int BLOCK = 128;

  private final KernelLoops<A> loops;
  private final NadeShape shape;
  private final int tile;
  private final List<Workers.Range> blocks;

  /** For each block, its chunks of rows. */
  private final List<List<Segments>> chunks;

  private final List<Worker> workers;

  NadeBackward(KernelLoops<A> loops, NadeShape shape) {
    this.loops = loops;
    this.shape = shape;
    this.tile = loops.tile;
    this.blocks = NadeShape.cut(shape.positions(), BLOCK);
    this.chunks =
        blocks.stream()
            .map(
                block ->
                    NadeShape.cut(shape.rows(), CHUNK).stream()
                        .map(rows -> new Segments(rows, block, shape.positions()))
                        .toList())
            .toList();
    this.workers = shape.splitHidden(tile).stream().map(Worker::new).toList();
  }

  void run(List<A> operands, List<A> results) {
    shape
        .workers()
        .run(
            shape.workers().split(chunks.size(), 1, 1),
            part ->
                chunks
                    .subList(part.from(), part.to())
                    .forEach(block -> block.forEach(chunk -> chunk.find(loops, operands.get(0)))));
    shape.workers().run(workers, worker -> worker.run(operands, results));
  }

  /** One thread's share. It packs a tile's weights and gradients, one position after another. */
  private final class Worker {
    private final Workers.Range units;
    private final A h = loops.allocate(CHUNK * tile);
    private final A dh = loops.allocate(CHUNK * tile);
    private final A da = loops.allocate(CHUNK * tile);
    private final A dc = loops.allocate(tile);
    private final A w = loops.allocate(shape.positions() * tile);
    private final A dw = loops.allocate(BLOCK * tile);
    private final A v = loops.allocate(BLOCK * tile);
    private final A dv = loops.allocate(BLOCK * tile);
    private final A activations =
        loops.allocate(CHUNK * (blocks.get(blocks.size() - 1).length() + 1) * tile);

    /** Every row's pre-activations at the start of each block. */
    private final List<A> starts =
        blocks.stream().map(each -> loops.allocate(shape.rows() * tile)).toList();

    /** The gradient of every row's pre-activations, from the blocks already visited. */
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
        for (int s = blocks.size() - 1; s >= 0; s--) {
          Workers.Range block = blocks.get(s);
          pack(operands.get(3), block.from(), block.length(), v);
          loops.fill(dw, 0, block.length() * tile, 0);
          loops.fill(dv, 0, block.length() * tile, 0);
          loops.fill(dc, 0, tile, 0);
          for (Segments chunk : chunks.get(s)) {
            activate(chunk, block, starts.get(s));
            backpropagate(chunk, block.length(), operands.get(4));
          }
          unpack(dw, block.from(), block.length(), results.get(0));
          unpack(dv, block.from(), block.length(), results.get(2));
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
      for (int s = 0; s + 1 < blocks.size(); s++) {
        System.arraycopy(starts.get(s), 0, starts.get(s + 1), 0, shape.rows() * tile);
        for (Segments chunk : chunks.get(s)) {
          add(chunk, blocks.get(s), starts.get(s + 1));
        }
      }
    }

    private void add(Segments chunk, Workers.Range block, A sums) {
      for (int i = 0; i < block.length(); i++) {
        for (int segment = chunk.firstAt(i); segment < chunk.firstAt(i + 1); segment++) {
          loops.addTile(
              sums,
              (chunk.rows().from() + chunk.rowOf(segment)) * tile,
              w,
              (block.from() + i) * tile,
              sums,
              (chunk.rows().from() + chunk.rowOf(segment)) * tile);
        }
      }
    }

    private void activate(Segments chunk, Workers.Range block, A sums) {
      System.arraycopy(
          sums, chunk.rows().from() * tile, activations, 0, chunk.rows().length() * tile);
      for (int i = 0; i < block.length(); i++) {
        for (int segment = chunk.firstAt(i); segment < chunk.firstAt(i + 1); segment++) {
          loops.addTile(
              activations,
              chunk.previous(segment) * tile,
              w,
              (block.from() + i) * tile,
              activations,
              segment * tile);
        }
      }
      loops.activate(shape.activation(), activations, activations, 0, chunk.count() * tile);
    }

    private void backpropagate(Segments chunk, int positions, A g) {
      int rows = chunk.rows().length();
      for (int row = 0; row < rows; row++) {
        System.arraycopy(activations, chunk.lastOf(row) * tile, h, row * tile, tile);
      }
      System.arraycopy(later, chunk.rows().from() * tile, da, 0, rows * tile);
      for (int i = positions - 1; i >= 0; i--) {
        for (int segment = chunk.firstAt(i); segment < chunk.firstAt(i + 1); segment++) {
          int at = chunk.rowOf(segment) * tile;
          loops.activationGradients(shape.activation(), h, dh, da, at, dw, i * tile);
          System.arraycopy(activations, chunk.previous(segment) * tile, h, at, tile);
        }
        loops.outputGradients(
            g, chunk.start() + i, shape.positions(), rows, v, dv, i * tile, h, dh);
      }
      for (int row = 0; row < rows; row++) {
        loops.activationGradients(shape.activation(), h, dh, da, row * tile, dc, 0);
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
