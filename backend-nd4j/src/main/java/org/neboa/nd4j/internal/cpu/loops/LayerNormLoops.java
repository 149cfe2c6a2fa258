package org.neboa.nd4j.internal.cpu.loops;

import java.util.List;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Op;
import org.neboa.nd4j.internal.cpu.loops.ArrayLoops.Prepared;
import org.neboa.nd4j.internal.plan.Workers;
import org.neboa.nd4j.internal.plan.Workers.Range;

/**
 * {@link Kernel#LAYER_NORM} and its adjoint, a row at a time. In primitives it makes four passes
 * over the batch, which took a quarter of the time of the network of {@code table}.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public abstract class LayerNormLoops<A> {
  /** Gradients are summed over blocks of about this many values, whatever the threads. */
  private static final int BLOCK = 8192;

  public static <A> Prepared<A> prepare(Graph.Call call, Cpu<A> cpu) {
    LayerNormLoops<A> own = Simd.instance(LayerNormLoops.class, cpu.type);
    int rows = call.shape(0).extent(0);
    int width = call.shape(0).extent(1);
    if (call.kernel() == Kernel.LAYER_NORM) {
      List<Range> parts = cpu.workers.split(rows, 1, BLOCK / width);
      return (in, out) -> cpu.workers.run(parts, part -> own.forward(in, out.get(0), width, part));
    }
    List<Range> blocks = Workers.pieces(rows, Math.max(16, BLOCK / width));
    List<Range> parts = cpu.workers.split(blocks.size(), 1, 1);
    List<A> sums = blocks.stream().map(block -> cpu.loops.allocate(2 * width)).toList();
    return (in, out) -> {
      cpu.workers.runEach(
          parts,
          i -> {
            cpu.loops.fill(sums.get(i), 0, 2 * width, 0);
            own.backward(in, out.get(0), sums.get(i), width, blocks.get(i));
          });
      A total = sums.get(0);
      sums.stream()
          .skip(1)
          .forEach(sum -> cpu.loops.accumulate(Op.SUM, sum, 0, total, 0, 2 * width));
      System.arraycopy(total, 0, out.get(1), 0, width);
      System.arraycopy(total, width, out.get(2), 0, width);
    };
  }

  /** {@code y = gain z + bias}, where z is the row of x, standardised. */
  abstract void forward(List<A> operands, A y, int width, Workers.Range rows);

  /**
   * With {@code u = gain dy}: {@code dx = (u - mean(u) - z mean(u z)) / deviation}. The first half
   * of {@code sums} gains {@code dy z}, and the second dy.
   */
  abstract void backward(List<A> operands, A dx, A sums, int width, Workers.Range rows);
}
