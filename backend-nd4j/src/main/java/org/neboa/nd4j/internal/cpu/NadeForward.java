package org.neboa.nd4j.internal.cpu;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.tensor.Kernel;
import org.neboa.nd4j.internal.cpu.loops.Aligned;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * NADE's forward pass, for scoring and for sampling. The hidden layer changes only after an input
 * that is 1, so only then is it recomputed. Rows go in small groups, whose hidden layers fit the
 * first-level cache. Positions go in blocks, whose weights fit the second.
 */
final class NadeForward<A> {
  private static final int GROUP = KernelLoops.DOTS;
  private static final int WEIGHTS_PER_BLOCK = 56_000;

  /** Takes the product {@code V_i . h} of one cell, and says whether the input there is 1. */
  private interface Cell {
    boolean isOn(int cell, int position, double product);
  }

  private final KernelLoops<A> loops;
  private final NadeShape shape;
  private final int hidden;
  private final int block;
  private final List<Worker> workers;

  /** The hidden size, rounded up to whole vectors. */
  private final int padded;

  NadeForward(KernelLoops<A> loops, NadeShape shape) {
    this.loops = loops;
    this.shape = shape;
    this.hidden = shape.hidden();
    this.padded = (hidden + loops.lanes() - 1) / loops.lanes() * loops.lanes();
    this.block = Math.max(32, WEIGHTS_PER_BLOCK / hidden);
    this.workers = shape.splitRows(GROUP).stream().map(Worker::new).toList();
  }

  /** {@link Kernel#NADE_SIGMOID}. */
  void logits(List<A> operands, List<A> results) {
    A v = operands.get(0);
    A logits = results.get(0);
    Cell read =
        (cell, position, product) -> {
          loops.set(logits, cell, product);
          return loops.get(v, cell) != 0;
        };
    sweep(operands.get(2), shape.biasStride(), operands.get(1), operands.get(3), read, null);
  }

  /** {@link Kernel#NADE_SIGMOID_DRAW}. */
  void draw(List<A> operands, List<A> results) {
    A b = operands.get(3);
    A u = operands.get(4);
    A v = results.get(0);
    Cell draw =
        (cell, position, product) -> {
          boolean on = sigmoidExceeds(product + loops.get(b, position), loops.get(u, cell));
          loops.set(v, cell, on ? 1 : 0);
          return on;
        };
    sweep(operands.get(0), hidden, operands.get(1), operands.get(2), draw, results.get(1));
  }

  /** Row r's pre-activations begin as {@code start[r * stride...]}; the last go in {@code end}. */
  private void sweep(A start, int stride, A w, A v, Cell cell, @Nullable A end) {
    shape.workers().run(workers, worker -> worker.sweep(start, stride, w, v, cell, end));
  }

  /** Whether {@code sigmoid(x) > u}. A cubic lower bound on exp rules out most cases cheaply. */
  private static boolean sigmoidExceeds(double x, double u) {
    return u * (2 - x * (1 - x * (0.5 - x * (1.0 / 6)))) < 1 && 1 / (1 + Math.exp(-x)) > u;
  }

  private final class Worker {
    private final Workers.Range rows;
    private final A sums;

    /** A group's pre-activations from the index {@code a}, and its hidden units from {@code h}. */
    private final Aligned<A> layers = new Aligned<>(loops, 2 * GROUP * padded);

    private final A x = layers.array;
    private final A zeros = loops.allocate(GROUP * padded);
    private int a;
    private int h;
    private final A scratch = loops.allocate(2 * loops.lanes());
    private final double[] products = new double[GROUP];
    private final A lastOfW = loops.allocate(padded);
    private final A lastOfV = loops.allocate(padded);

    Worker(Workers.Range rows) {
      this.rows = rows;
      this.sums = loops.allocate(rows.length() * padded);
      // Padding units stay far below 0, so they activate to about 0 and add nothing.
      loops.fill(sums, 0, rows.length() * padded, -1e30);
    }

    void sweep(A start, int stride, A w, A v, Cell cell, @Nullable A end) {
      for (int r = 0; r < rows.length(); r++) {
        System.arraycopy(start, (rows.from() + r) * stride, sums, r * padded, hidden);
      }
      a = layers.start();
      h = a + GROUP * padded;
      for (int from = 0; from < shape.positions(); from += block) {
        for (int first = rows.from(); first < rows.to(); first += GROUP) {
          group(first, from, w, v, cell);
        }
      }
      for (int r = 0; end != null && r < rows.length(); r++) {
        System.arraycopy(sums, r * padded, end, (rows.from() + r) * hidden, hidden);
      }
    }

    private void group(int first, int from, A w, A v, Cell cell) {
      int count = Math.min(GROUP, rows.to() - first);
      System.arraycopy(sums, (first - rows.from()) * padded, x, a, count * padded);
      loops.advance(shape.activation(), x, a, h, zeros, 0, count * padded);
      for (int i = from; i < Math.min(from + block, shape.positions()); i++) {
        if (count == 1 && (shape.positions() - i - GROUP + 1) * hidden >= padded) {
          i = alone(i, Math.min(from + block, i + GROUP), first, w, v, cell);
          continue;
        }
        // Vector loads run past a row's end, so the last rows are first copied to padded arrays.
        if ((shape.positions() - i) * hidden >= padded) {
          step(i, first, count, w, v, i * hidden, cell);
        } else {
          System.arraycopy(w, i * hidden, lastOfW, 0, hidden);
          System.arraycopy(v, i * hidden, lastOfV, 0, hidden);
          step(i, first, count, lastOfW, lastOfV, 0, cell);
        }
      }
      System.arraycopy(x, a, sums, (first - rows.from()) * padded, count * padded);
    }

    /** A lone row takes several positions at once, as far as a 1. This gives the last of them. */
    private int alone(int from, int to, int row, A w, A v, Cell cell) {
      loops.dots(x, h, v, from * hidden, hidden, padded, scratch, products);
      for (int i = from; i < to; i++) {
        if (cell.isOn(row * shape.positions() + i, i, products[i - from])) {
          loops.advance(shape.activation(), x, a, h, w, i * hidden, padded);
          return i;
        }
      }
      return to - 1;
    }

    private void step(int i, int first, int count, A w, A v, int at, Cell cell) {
      loops.dots(v, at, x, h, padded, padded, scratch, products);
      int on = 0;
      for (int r = 0; r < count; r++) {
        on |= (cell.isOn((first + r) * shape.positions() + i, i, products[r]) ? 1 : 0) << r;
      }
      for (; on != 0; on &= on - 1) {
        int row = Integer.numberOfTrailingZeros(on) * padded;
        loops.advance(shape.activation(), x, a + row, h + row, w, at, padded);
      }
    }
  }
}
