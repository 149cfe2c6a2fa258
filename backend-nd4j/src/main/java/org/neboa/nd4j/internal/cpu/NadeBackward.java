package org.neboa.nd4j.internal.cpu;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.nd4j.internal.cpu.loops.Aligned;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * The gradients of NADE's logits. Hidden units are independent here, so each thread takes its own
 * tiles of units and no two write to the same place. For each tile, the positions are visited in
 * blocks, from last to first. A block's activations are recomputed, which is faster than storing
 * them in the forward pass and reading them back from memory.
 *
 * <p>With g the logits' gradient, {@code dV_i} sums {@code g h} over the rows, and a segment's
 * {@code dh} sums {@code g V_i} over its positions. Each sum stays in registers, since a store
 * costs as much as several loads.
 */
final class NadeBackward<A> {
  /** The most rows whose tiles fit the first-level cache together. */
  private static final int CHUNK = 25;

  /** The most positions whose activations fit the second-level cache. */
  private static final int BLOCK = 96;

  private final KernelLoops<A> loops;
  private final NadeShape shape;
  private final int tile;
  private final List<Workers.Range> blocks;
  private final List<Worker> workers;

  /** For each block, its chunks of rows. */
  private final List<List<Segments>> chunks;

  NadeBackward(KernelLoops<A> loops, NadeShape shape) {
    this.loops = loops;
    this.shape = shape;
    this.tile = loops.tile;
    this.blocks = Workers.pieces(shape.positions(), BLOCK);
    this.chunks = blocks.stream().map(this::chunksOf).toList();
    this.workers = shape.splitHidden(tile).stream().map(Worker::new).toList();
  }

  private List<Segments> chunksOf(Workers.Range block) {
    List<Workers.Range> pieces = Workers.pieces(shape.rows(), CHUNK);
    return pieces.stream().map(rows -> new Segments(rows, block, shape.positions())).toList();
  }

  void run(List<A> operands, List<A> results) {
    Workers threads = shape.workers();
    threads.runEach(
        threads.split(chunks.size(), 1, 1),
        block -> chunks.get(block).forEach(chunk -> chunk.find(loops, operands.get(0))));
    threads.run(workers, worker -> worker.run(operands, results));
  }

  /** Where a worker's runs of tiles lie in its one array. */
  private final class Layout {
    // A block's output weights, and the gradients of these and of its input weights.
    final int v;
    final int dv;
    final int dw;

    // The gradients of one segment's hidden units, and of the shared bias.
    final int dh;
    final int dc;

    /** The input weights of every position. */
    final int w;

    /** The gradient of every row's pre-activations, from the positions already visited. */
    final int da;

    /** Every row's pre-activations at the start of each block. */
    final int starts;

    /** The hidden units in each segment of a chunk. */
    final int h;

    final int end;

    Layout(int start) {
      int longest = blocks.get(blocks.size() - 1).length();
      v = start;
      dv = v + longest * tile;
      dw = dv + longest * tile;
      dh = dw + longest * tile;
      dc = dh + tile;
      w = dc + tile;
      da = w + shape.positions() * tile;
      starts = da + shape.rows() * tile;
      h = Math.addExact(starts, Math.multiplyExact(blocks.size(), shape.rows() * tile));
      end = h + Math.min(CHUNK, shape.rows()) * (longest + 1) * tile;
    }

    int start(int block, int row) {
      return starts + (block * shape.rows() + row) * tile;
    }
  }

  /** One thread's share. It packs a tile's weights and gradients, one position after another. */
  private final class Worker {
    private final Workers.Range units;
    private Layout at = new Layout(0);
    private final Aligned<A> tiles = new Aligned<>(loops, at.end);
    private final A x = tiles.array;
    private int unit;

    Worker(Workers.Range units) {
      this.units = units;
    }

    void run(List<A> operands, List<A> results) {
      at = new Layout(tiles.start());
      int[] outputWeights = IntStream.range(0, BLOCK).map(i -> at.v + i * tile).toArray();
      for (unit = units.from(); unit < units.to(); unit += tile) {
        pack(operands.get(1), 0, shape.hidden(), shape.positions(), at.w);
        pack(operands.get(2), 0, shape.biasStride(), shape.rows(), at.starts);
        sumForwards();
        loops.clear(x, at.da, shape.rows() * tile);
        for (int s = blocks.size() - 1; s >= 0; s--) {
          Workers.Range block = blocks.get(s);
          pack(operands.get(3), block.from(), shape.hidden(), block.length(), at.v);
          loops.clear(x, at.dv, at.w - at.dv);
          for (Segments chunk : chunks.get(s)) {
            activate(chunk, s);
            backpropagate(chunk, block.length(), operands.get(4), outputWeights);
          }
          unpack(at.dw, block.from(), block.length(), results.get(0));
          unpack(at.dv, block.from(), block.length(), results.get(2));
        }
        boolean shared = shape.biasStride() == 0;
        unpack(shared ? at.dc : at.da, 0, shared ? 1 : shape.rows(), results.get(1));
      }
    }

    private void sumForwards() {
      for (int s = 0; s + 1 < blocks.size(); s++) {
        System.arraycopy(x, at.start(s, 0), x, at.start(s + 1, 0), shape.rows() * tile);
        for (Segments chunk : chunks.get(s)) {
          add(chunk, blocks.get(s), at.start(s + 1, chunk.rows.from()));
        }
      }
    }

    private void add(Segments chunk, Workers.Range block, int sums) {
      for (int i = 0; i < block.length(); i++) {
        for (int segment = chunk.firstAt[i]; segment < chunk.firstAt[i + 1]; segment++) {
          loops.addTile(x, sums + chunk.rowOf[segment] * tile, at.w + (block.from() + i) * tile);
        }
      }
    }

    /** Uses up the block's starting sums. Between segments, {@code dh} holds zeros. */
    private void activate(Segments chunk, int s) {
      Workers.Range block = blocks.get(s);
      int a = at.start(s, chunk.rows.from());
      for (int row = 0; row < chunk.rows.length(); row++) {
        loops.advance(shape.activation(), x, a + row * tile, at.h + row * tile, x, at.dh, tile);
      }
      for (int i = 0; i < block.length(); i++) {
        int w = at.w + (block.from() + i) * tile;
        for (int segment = chunk.firstAt[i]; segment < chunk.firstAt[i + 1]; segment++) {
          int sums = a + chunk.rowOf[segment] * tile;
          loops.advance(shape.activation(), x, sums, at.h + segment * tile, x, w, tile);
        }
      }
    }

    private void backpropagate(Segments chunk, int positions, A g, int[] outputWeights) {
      int rows = chunk.rows.length();
      int width = shape.positions();
      int da = at.da + chunk.rows.from() * tile;
      // Each row's present segment: where its hidden units lie, and the position after its last.
      int[] h = new int[rows];
      int[] end = new int[rows];
      Arrays.setAll(h, row -> at.h + chunk.lastOf[row] * tile);
      Arrays.fill(end, positions);
      for (int i = positions - 1; i >= 0; i--) {
        for (int segment = chunk.firstAt[i]; segment < chunk.firstAt[i + 1]; segment++) {
          int row = chunk.rowOf[segment];
          loops.addWeighted(
              outputWeights, i + 1, end[row], g, chunk.start + row * width + i + 1, 1, x, at.dh);
          loops.activationGradients(
              shape.activation(), x, h[row], at.dh, da + row * tile, at.dw + i * tile);
          h[row] = at.h + chunk.previous[segment] * tile;
          end[row] = i + 1;
        }
        loops.addWeighted(h, 0, rows, g, chunk.start + i, width, x, at.dv + i * tile);
      }
      for (int row = 0; row < rows; row++) {
        loops.addWeighted(outputWeights, 0, end[row], g, chunk.start + row * width, 1, x, at.dh);
        loops.activationGradients(shape.activation(), x, h[row], at.dh, da + row * tile, at.dc);
      }
    }

    /** Units past the last are 0: leftovers might be subnormal, which makes multiplication slow. */
    private void pack(A matrix, int first, int stride, int rows, int packed) {
      int count = Math.min(tile, units.to() - unit);
      for (int i = 0; i < rows; i++) {
        System.arraycopy(matrix, (first + i) * stride + unit, x, packed + i * tile, count);
        loops.fill(x, packed + i * tile + count, packed + (i + 1) * tile, 0);
      }
    }

    private void unpack(int packed, int first, int rows, A matrix) {
      int count = Math.min(tile, units.to() - unit);
      for (int i = 0; i < rows; i++) {
        System.arraycopy(x, packed + i * tile, matrix, (first + i) * shape.hidden() + unit, count);
      }
    }
  }
}
