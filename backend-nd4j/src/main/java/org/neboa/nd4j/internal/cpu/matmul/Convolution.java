package org.neboa.nd4j.internal.cpu.matmul;

import static org.neboa.nd4j.internal.cpu.matmul.Patches.PIXELS;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.internal.Taps;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.plan.Workers;

/** A convolution and its gradients, as products with {@link Patches}. */
final class Convolution<A> {
  /** The weights' gradient is summed in groups of pixels that do not depend on the threads. */
  private static final int GROUPS = 16;

  private final Cpu<A> cpu;
  private final Taps taps;
  private final int inputs;
  private final int outputs;
  private final int depth;
  private final int pixels;
  private final List<Workers.Range> groups;
  private final List<Part> parts = new ArrayList<>();

  private final Matrix<A> weights;
  private final Matrix<A> flippedWeights;

  /** For each group, the gradient of the weights and then of the bias. */
  private final A sums;

  Convolution(Graph.Call call, Cpu<A> cpu) {
    Shape grids = call.shape(0);
    Shape kernel = call.shape(1);
    this.cpu = cpu;
    this.taps = Taps.of(kernel);
    this.inputs = kernel.extent(-2);
    this.outputs = kernel.extent(-1);
    this.depth = taps.count() * inputs;
    this.pixels = grids.size() / inputs;
    this.groups = Workers.cut(pixels, PIXELS, Math.min(GROUPS, (pixels - 1) / PIXELS + 1));
    this.weights = Matrix.in(cpu, 0, 4, depth + 1, outputs);
    this.flippedWeights = Matrix.in(cpu, 0, 5, taps.count() * outputs, inputs);
    this.sums = cpu.scratch(0, 6, groups.size() * (depth + 1) * outputs);
    for (Workers.Range own : cpu.workers.split(groups.size(), 1, 1)) {
      parts.add(new Part(own, grids, parts.size()));
    }
  }

  /** {@code (x, K, b) -> y}. */
  void forward(List<A> operands, List<A> results) {
    System.arraycopy(operands.get(1), 0, weights.array, 0, depth * outputs);
    System.arraycopy(operands.get(2), 0, weights.array, depth * outputs, outputs);
    A x = operands.get(0);
    cpu.workers.run(
        parts, part -> part.convolve(part.ofInputs, x, weights, depth + 1, results.get(0)));
  }

  /** {@code (x, K, b, g) -> (dx, dK, db)}: dx is g convolved with K flipped and transposed. */
  void allGradients(List<A> operands, List<A> results) {
    weightGradients(operands, results);
    for (int tap = 0; tap < taps.count(); tap++) {
      Matrix<A> from = new Matrix<>(operands.get(1), 1, outputs).at(tap * inputs * outputs);
      Matrix<A> to = flippedWeights.at((taps.count() - 1 - tap) * outputs * inputs);
      parts.get(0).tiles.copy(from, to, outputs, inputs);
    }
    A g = operands.get(3);
    int rows = taps.count() * outputs;
    cpu.workers.run(
        parts, part -> part.convolve(part.ofGradients, g, flippedWeights, rows, results.get(0)));
  }

  /** The second and third results: the transposed patches times g. */
  void weightGradients(List<A> operands, List<A> results) {
    int size = (depth + 1) * outputs;
    cpu.workers.run(parts, part -> part.sumGradients(operands.get(0), operands.get(3)));
    for (int group = 1; group < groups.size(); group++) {
      cpu.loops.accumulate(Op.SUM, sums, group * size, sums, 0, size);
    }
    System.arraycopy(sums, 0, results.get(1), 0, depth * outputs);
    System.arraycopy(sums, depth * outputs, results.get(2), 0, outputs);
  }

  /** One thread's groups of pixels. */
  private final class Part {
    private final Workers.Range own;
    private final Tiles<A> tiles;
    private final Patches<A> ofInputs;
    private final Patches<A> ofGradients;

    private final Matrix<A> product;

    Part(Workers.Range own, Shape grids, int thread) {
      int deepest = Math.max(PIXELS, taps.count() * Math.max(inputs, outputs) + 1);
      this.own = own;
      this.tiles = new Tiles<>(cpu, deepest);
      this.ofInputs = new Patches<>(grids, taps, false, tiles, cpu, thread);
      this.ofGradients = new Patches<>(grids.with(3, outputs), taps, true, tiles, cpu, thread);

      this.product = Matrix.in(cpu, thread, 3, depth + 1, outputs);
    }

    void convolve(Patches<A> patches, A source, Matrix<A> by, int rows, A target) {
      int columns = by.rowStride;
      int end = groups.get(own.to() - 1).to();
      for (int first = groups.get(own.from()).from(); first < end; first += PIXELS) {
        int count = Math.min(PIXELS, end - first);
        Matrix<A> result = new Matrix<>(target, columns, 1).at(first * columns);
        tiles.multiply(patches.of(source, first, count), by, result, count, columns, rows);
      }
    }

    void sumGradients(A x, A g) {
      int size = (depth + 1) * outputs;
      cpu.loops.fill(sums, own.from() * size, own.to() * size, 0);
      for (int group = own.from(); group < own.to(); group++) {
        int end = groups.get(group).to();
        for (int first = groups.get(group).from(); first < end; first += PIXELS) {
          int count = Math.min(PIXELS, end - first);
          Matrix<A> windows = ofInputs.of(x, first, count);
          Matrix<A> rows = new Matrix<>(g, outputs, 1).at(first * outputs);
          tiles.multiply(windows.transposed(), rows, product, depth + 1, outputs, count);
          cpu.loops.accumulate(Op.SUM, product.array, 0, sums, group * size, size);
        }
      }
    }
  }
}
