package org.neboa.nd4j.internal.kernels;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.tensor.Kernel;

/**
 * NADE's pass over the positions, for scoring and for drawing. The hidden layer changes only after
 * an input that is 1, so it is activated that often rather than at every position. Rows go in small
 * groups whose hidden layers stay in the first-level cache while a stretch of the weights, small
 * enough for the second, streams past. A few positions' products are taken at once, as if their
 * inputs were 0, and a row's are taken again after a 1.
 */
final class NadeForward<A> {
  private static final int GROUP = 2 * Loops.DOTS;
  private static final int WEIGHTS_IN_A_STRETCH = 56_000;

  /** Takes the product {@code V_i . h} of one cell, and says whether the input there is 1. */
  private interface Cell {
    boolean isOn(int cell, int position, double product);
  }

  private final Loops<A> loops;
  private final NadeShape shape;
  private final int hidden;

  /** The hidden size, rounded up to whole vectors. */
  private final int padded;

  private final int stretch;
  private final List<Worker> workers;

  NadeForward(Loops<A> loops, NadeShape shape) {
    this.loops = loops;
    this.shape = shape;
    this.hidden = shape.hidden();
    this.padded = (hidden + loops.lanes() - 1) / loops.lanes() * loops.lanes();
    this.stretch = Math.max(8, WEIGHTS_IN_A_STRETCH / hidden / Loops.DOTS) * Loops.DOTS;
    this.workers = shape.splitRows(Loops.DOTS).stream().map(Worker::new).toList();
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
    shape
        .workers()
        .run(
            workers,
            worker ->
                worker.sweep(
                    operands.get(2),
                    shape.biasStride(),
                    operands.get(1),
                    operands.get(3),
                    read,
                    null));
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
    shape
        .workers()
        .run(
            workers,
            worker ->
                worker.sweep(
                    operands.get(0),
                    hidden,
                    operands.get(1),
                    operands.get(2),
                    draw,
                    results.get(1)));
  }

  /** A cubic lies under the exponential, and is close enough to settle most draws without it. */
  private static boolean sigmoidExceeds(double x, double u) {
    return u * (2 - x * (1 - x * (0.5 - x * (1.0 / 6)))) < 1 && 1 / (1 + Math.exp(-x)) > u;
  }

  private final class Worker {
    private final Workers.Range rows;
    private final A sums;
    private final A a = loops.allocate(GROUP * padded);
    private final A h = loops.allocate(GROUP * padded);
    private final A products = loops.allocate(Loops.DOTS * Loops.DOTS * loops.lanes());
    private final A lastOfW = loops.allocate(Loops.DOTS * padded);
    private final A lastOfV = loops.allocate(Loops.DOTS * padded);

    Worker(Workers.Range rows) {
      this.rows = rows;
      this.sums = loops.allocate(rows.length() * padded);
      // The padding stays at minus infinity, so it is silent whatever weights are read beside it.
      loops.fill(sums, 0, rows.length() * padded, Double.NEGATIVE_INFINITY);
    }

    /**
     * Row r starts from {@code start[r * stride...]}, and leaves its last input sum in {@code end}.
     */
    void sweep(A start, int stride, A w, A v, Cell cell, @Nullable A end) {
      for (int r = 0; r < rows.length(); r++) {
        System.arraycopy(start, (rows.from() + r) * stride, sums, r * padded, hidden);
      }
      for (int from = 0; from < shape.positions(); from += stretch) {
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
      System.arraycopy(sums, (first - rows.from()) * padded, a, 0, count * padded);
      loops.activate(shape.activation(), a, h, 0, count * padded);
      for (int i = from; i < Math.min(from + stretch, shape.positions()); i += Loops.DOTS) {
        int left = shape.positions() - i;
        // Whole vectors read past a row's end, which the last rows of an array cannot allow.
        if ((left - Loops.DOTS + 1) * hidden >= padded) {
          block(i, first, count, w, v, i * hidden, cell);
        } else {
          System.arraycopy(w, i * hidden, lastOfW, 0, Math.min(left, Loops.DOTS) * hidden);
          System.arraycopy(v, i * hidden, lastOfV, 0, Math.min(left, Loops.DOTS) * hidden);
          block(i, first, count, lastOfW, lastOfV, 0, cell);
        }
      }
      System.arraycopy(a, 0, sums, (first - rows.from()) * padded, count * padded);
    }

    private void block(int i, int first, int count, A w, A v, int at, Cell cell) {
      int length = Math.min(Loops.DOTS, shape.positions() - i);
      for (int r = 0; r < count; r++) {
        int row = r * padded;
        int slot = r % Loops.DOTS * Loops.DOTS * loops.lanes();
        if (r >= count - count % Loops.DOTS) {
          loops.rowDots(v, at, hidden, h, row, padded, products, slot);
        } else if (r % Loops.DOTS == 0) {
          loops.dots(v, at, hidden, h, row, padded, products);
        }
        for (int k = 0; k < length; k++) {
          if (cell.isOn(
              (first + r) * shape.positions() + i + k,
              i + k,
              loops.total(products, slot + k * loops.lanes()))) {
            loops.add(a, row, w, at + k * hidden, a, row, padded);
            loops.activate(shape.activation(), a, h, row, padded);
            if (k + 1 < length) {
              loops.rowDots(v, at, hidden, h, row, padded, products, slot);
            }
          }
        }
      }
    }
  }
}
