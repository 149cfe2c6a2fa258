package org.neboa.nd4j.internal.cpu.loops;

import java.util.List;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * The primitives that combine entries along an axis. Each result is computed by one thread, so the
 * order of a sum does not depend on the number of threads.
 */
public final class Reductions<A> {
  private static final int MIN_PER_THREAD = 20_000;

  private final Graph.Apply node;
  private final Cpu<A> cpu;

  /** The number of elements before, along and after the axis. */
  private final int outer;

  private final int length;
  private final int inner;

  public Reductions(Graph.Apply node, Cpu<A> cpu) {
    Shape shape = node.operands().get(0).shape();
    int axis = node.op() == Op.SCATTER_ADD ? 0 : node.attribute(0);
    this.node = node;
    this.cpu = cpu;
    this.length = shape.extent(axis);
    this.inner = StridedView.stride(shape, axis);
    this.outer = shape.size() / length / inner;
  }

  public Runnable compile(List<Buffer> operands, Buffer result) {
    List<Workers.Range> parts = cpu.workers.split(outer * inner, 1, MIN_PER_THREAD / length);
    return () -> {
      A x = cpu.loops.read(operands.get(0));
      if (node.op() == Op.ARGMAX) {
        long[] indices = (long[]) result.writeHeap();
        cpu.workers.run(parts, part -> argmax(x, indices, part));
        return;
      }
      A out = cpu.loops.write(result);
      switch (node.op()) {
        case SUM, MAX -> cpu.workers.run(parts, part -> reduce(x, out, part));
        case CUMSUM -> cpu.workers.run(parts, part -> cumsum(x, out, part));
        case SCATTER_ADD -> scatterAdd(x, (long[]) operands.get(1).readHeap(), out);
        default -> throw new IllegalArgumentException(node.op() + " is not a reduction");
      }
    };
  }

  private void reduce(A x, A result, Workers.Range part) {
    if (inner == 1) {
      cpu.loops.reduce(
          node.op(),
          x,
          length,
          result,
          part.from(),
          part.to(),
          cpu.loops.allocate(cpu.loops.lanes()));
      return;
    }
    for (int at = part.from(); at < part.to(); at += inner - at % inner) {
      int run = Math.min(inner - at % inner, part.to() - at);
      System.arraycopy(x, start(at), result, at, run);
      for (int i = 1, from = start(at) + inner; i < length; i++, from += inner) {
        cpu.loops.accumulate(node.op(), x, from, result, at, run);
      }
    }
  }

  private void cumsum(A x, A result, Workers.Range part) {
    int step = node.attribute(1) == 1 ? -inner : inner;
    for (int at = part.from(); at < part.to(); at += inner - at % inner) {
      int run = Math.min(inner - at % inner, part.to() - at);
      int index = start(at) + (step < 0 ? (length - 1) * inner : 0);
      for (int i = 0; i < length; i++, index += step) {
        System.arraycopy(x, index, result, index, run);
        if (i > 0) {
          cpu.loops.accumulate(Op.SUM, result, index - step, result, index, run);
        }
      }
    }
  }

  private void argmax(A x, long[] result, Workers.Range part) {
    for (int at = part.from(); at < part.to(); at++) {
      int start = start(at);
      int best = 0;
      double largest = cpu.loops.get(x, start);
      for (int i = 1; i < length; i++) {
        double value = cpu.loops.get(x, start + i * inner);
        if (value > largest) {
          largest = value;
          best = i;
        }
      }
      result[at] = best;
    }
  }

  private void scatterAdd(A x, long[] indices, A result) {
    cpu.loops.fill(result, 0, node.result().shape().size(), 0);
    for (int i = 0; i < length; i++) {
      cpu.loops.accumulate(Op.SUM, x, i * inner, result, (int) indices[i] * inner, inner);
    }
  }

  /** The index of the first entry that goes into a result. */
  private int start(int result) {
    return result / inner * length * inner + result % inner;
  }
}
