package org.neboa.nd4j.internal.cpu.loops;

import java.util.List;
import java.util.function.BiConsumer;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * {@link Kernel#LAYER_NORM} and its adjoint, a row at a time. In primitives it makes four passes
 * over the batch, which took a quarter of the time of the network of {@code table}.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public abstract class LayerNormLoops<A> {
  /** Gradients are summed over blocks of about this many values, whatever the threads. */
  private static final int BLOCK = 8192;

  LayerNormLoops() {}

  /** From the call's operands to its results. */
  public static <A> BiConsumer<List<A>, List<A>> compile(
      Graph.Call call, PrimitiveLoops<A> loops, Workers workers) {
    LayerNormLoops<A> own = of(call.results().get(0).type());
    Shape shape = call.operands().get(0).shape();
    int width = shape.extent(1);
    List<Workers.Range> blocks = Workers.pieces(shape.extent(0), Math.max(16, BLOCK / width));
    List<Workers.Range> parts = workers.split(blocks.size(), 1, 1);
    if (call.kernel() == Kernel.LAYER_NORM) {
      return (in, out) ->
          workers.run(
              workers.split(shape.extent(0), 1, BLOCK / width),
              rows -> own.forward(in, out.get(0), width, rows));
    }
    List<A> sums = blocks.stream().map(block -> loops.allocate(2 * width)).toList();
    return (in, out) -> {
      workers.run(
          parts,
          part -> {
            for (int i = part.from(); i < part.to(); i++) {
              loops.fill(sums.get(i), 0, 2 * width, 0);
              own.backward(in, out.get(0), sums.get(i), width, blocks.get(i));
            }
          });
      A total = sums.get(0);
      sums.stream().skip(1).forEach(each -> loops.accumulate(Op.SUM, each, 0, total, 0, 2 * width));
      System.arraycopy(total, 0, out.get(1), 0, width);
      System.arraycopy(total, width, out.get(2), 0, width);
    };
  }

  @SuppressWarnings("unchecked")
  private static <A> LayerNormLoops<A> of(DType type) {
    return Simd.instance(
        LayerNormLoops.class,
        type == DType.FLOAT32 ? "VectorFloatLayerNormLoops" : "VectorDoubleLayerNormLoops");
  }

  /** {@code y = gain z + bias}, where z is the row of x, standardised. */
  abstract void forward(List<A> operands, A y, int width, Workers.Range rows);

  /**
   * With {@code u = gain dy}: {@code dx = (u - mean(u) - z mean(u z)) / deviation}. The first half
   * of {@code sums} gains {@code dy z}, and the second dy.
   */
  abstract void backward(List<A> operands, A dx, A sums, int width, Workers.Range rows);
}
