package org.neboa.nd4j.internal.cpu.matmul;

import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.nd4j.internal.cpu.loops.ArrayLoops.Prepared;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * {@link Kernel#RNADE} and its gradients, a position at a time, so that the hidden layer never
 * leaves the cache.
 */
final class RnadeProducts<A> {
  /**
   * RNADE's hidden layer at one position, on panels: lines as wide as a tile, one after another. A
   * line has a weight of its own, from a column of w.
   */
  abstract static class RnadeLoops<A> {

    /**
     * {@code h = relu(rho a)}, and {@code next = a + weight line}. The panel next may be a itself.
     */
    abstract void advance(int lines, double rho, A a, A h, Matrix<A> w, A line, A next);

    /**
     * With {@code m = dh [rho a > 0]}: the first line of {@code sums} becomes that of {@code weight
     * da}, its second that of {@code m a}, and then {@code da += rho m}.
     */
    abstract void retreat(int lines, double rho, A a, A dh, Matrix<A> w, A da, A sums);
  }

  private final Cpu<A> cpu;
  private final PrimitiveLoops<A> loops;
  private final RnadeLoops<A> layer;
  private final int rows;
  private final int positions;
  private final int hidden;

  /** The outputs of one position. */
  private final int outputs;

  private final int width;

  RnadeProducts(Graph.Call call, Cpu<A> cpu) {
    this.cpu = cpu;
    this.loops = cpu.loops;
    this.layer = Simd.instance(RnadeLoops.class, cpu.type);
    this.rows = call.shape(0).extent(0);
    this.positions = call.shape(1).extent(0);
    this.hidden = call.shape(1).extent(1);
    this.outputs = call.shape(4).extent(0) / positions;
    this.width = Microkernels.NARROW * loops.lanes();
  }

  /**
   * {@code (z, W, c, rho, V) -> y}. A panel is a few rows wide, with a line for each hidden unit.
   */
  Prepared<A> forward() {
    List<Part> parts = parts(rows, hidden, 1);
    return (in, out) ->
        cpu.workers.run(
            parts, part -> part.eachPanel(first -> part.forward(in, out.get(0), first)));
  }

  /**
   * {@code (z, W, c, rho, V, g) -> (dW, dc, drho, dV)}. A panel is a few hidden units wide, with a
   * line for each row, so that only rho's gradient needs a sum over panels.
   */
  Prepared<A> backward() {
    double units = Math.min(hidden + width, cpu.workers.threads() * width);
    HeapBudget.require(cpu.type.bytes() * units * positions * rows, "one batch");
    List<Part> parts = parts(hidden, rows, positions + 1);
    double[][] ofRho = new double[(hidden - 1) / width + 1][positions];
    return (in, out) -> {
      cpu.workers.run(
          parts,
          part -> part.eachPanel(first -> part.backward(in, out, first, ofRho[first / width])));
      for (int i = 0; i < positions; i++) {
        double sum = 0;
        for (double[] panel : ofRho) {
          sum += panel[i];
        }
        loops.set(out.get(2), i, sum);
      }
    };
  }

  private List<Part> parts(int across, int lines, int kept) {
    int least = DenseMatmul.MIN_PER_THREAD / positions / outputs * loops.lanes() / lines;
    return cpu.workers.split(across, width, least).stream()
        .map(range -> new Part(range, lines, kept))
        .toList();
  }

  /** One thread's panels. */
  private final class Part {
    private final Workers.Range range;
    private final int lines;
    private final Tiles<A> tiles;

    /** The pre-activations, at as many positions as are kept. */
    private final List<A> a;

    private final A h;
    private final A da;
    private final A line = loops.allocate(2 * width);

    Part(Workers.Range range, int lines, int kept) {
      this.range = range;
      this.lines = lines;
      this.tiles = new Tiles<>(cpu, Math.max(lines, outputs));
      this.a = Stream.generate(() -> loops.allocate(lines * width)).limit(kept).toList();
      this.h = loops.allocate(lines * width);
      this.da = loops.allocate(lines * width);
    }

    void eachPanel(IntConsumer work) {
      for (int first = range.from(); first < range.to(); first += width) {
        loops.clear(a.get(0), 0, lines * width);
        loops.clear(line, 0, width);
        work.accept(first);
      }
    }

    void forward(List<A> in, A y, int row) {
      int count = Math.min(width, rows - row);
      tiles.copy(new Matrix<>(in.get(2), 1, 0), panel(a.get(0)), hidden, count);
      for (int i = 0; i < positions; i++) {
        tiles.copy(
            new Matrix<>(in.get(0), 0, positions).at(row * positions + i), panel(line), 1, count);
        Matrix<A> weights = new Matrix<>(in.get(1), 1, 0).at(i * hidden);
        layer.advance(hidden, loops.get(in.get(3), i), a.get(0), h, weights, line, a.get(0));
        tiles.multiply(
            of(i, in.get(4), hidden, 0), panel(h), of(i, y, rows, row), outputs, count, hidden);
      }
    }

    void backward(List<A> in, List<A> out, int unit, double[] ofRho) {
      int count = Math.min(width, hidden - unit);
      Matrix<A> z = new Matrix<>(in.get(0), positions, 1);
      tiles.copy(new Matrix<>(in.get(2), 0, 1).at(unit), panel(a.get(0)), rows, count);
      for (int i = 0; i < positions; i++) {
        System.arraycopy(in.get(1), i * hidden + unit, line, 0, count);
        layer.advance(rows, loops.get(in.get(3), i), a.get(i), h, z.at(i), line, a.get(i + 1));
        Matrix<A> g = of(i, in.get(5), rows, 0);
        tiles.multiply(g, panel(h), of(i, out.get(3), hidden, unit), outputs, count, rows);
      }
      loops.clear(da, 0, rows * width);
      for (int i = positions - 1; i >= 0; i--) {
        Matrix<A> g = of(i, in.get(5), rows, 0).transposed();
        tiles.multiply(g, of(i, in.get(4), hidden, unit), panel(h), rows, count, outputs);
        layer.retreat(rows, loops.get(in.get(3), i), a.get(i), h, z.at(i), da, line);
        System.arraycopy(line, 0, out.get(0), i * hidden + unit, count);
        ofRho[i] = 0;
        for (int j = 0; j < count; j++) {
          ofRho[i] += loops.get(line, width + j);
        }
      }
      loops.fill(out.get(1), unit, unit + count, 0);
      for (int row = 0; row < rows; row++) {
        loops.accumulate(Op.SUM, da, row * width, out.get(1), unit, count);
      }
    }

    private Matrix<A> panel(A array) {
      return new Matrix<>(array, width, 1);
    }

    /** A position's rows of a matrix that has one for each output, from a column on. */
    private Matrix<A> of(int position, A array, int columns, int column) {
      return new Matrix<>(array, positions * columns, 1).at(position * columns + column);
    }
  }
}
