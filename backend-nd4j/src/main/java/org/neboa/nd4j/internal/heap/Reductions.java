package org.neboa.nd4j.internal.heap;

import java.util.List;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.kernels.Workers;

/**
 * The primitives that combine the entries along an axis. Threads take whole results, so the order
 * of a sum is fixed.
 */
final class Reductions<A> {
  private static final int LEAST_PER_THREAD = 20_000;

  private final Arithmetic<A> arithmetic;
  private final Graph.Apply node;
  private final Workers workers;

  /** The number of elements before, along and after the axis. */
  private final int outer;

  private final int length;
  private final int inner;

  Reductions(Arithmetic<A> arithmetic, Graph.Apply node, Workers workers) {
    Shape shape = node.operands().get(0).shape();
    int axis = node.op() == Op.SCATTER_ADD ? 0 : node.attribute(0);
    this.arithmetic = arithmetic;
    this.node = node;
    this.workers = workers;
    this.length = shape.extent(axis);
    this.inner = View.stride(shape, axis);
    this.outer = shape.size() / length / inner;
  }

  HeapCode.Call prepare() {
    if (node.op() == Op.SCATTER_ADD) {
      return (in, out) ->
          scatterAdd(arithmetic.cast(in[0]), (long[]) in[1], arithmetic.cast(out[0]));
    }
    List<Workers.Range> parts = workers.split(outer * inner, 1, LEAST_PER_THREAD / length);
    if (node.op() == Op.ARGMAX) {
      return (in, out) ->
          workers.run(parts, part -> argmax(arithmetic.cast(in[0]), (long[]) out[0], part));
    }
    if (inner > 1) {
      return (in, out) ->
          workers.run(
              parts, part -> foldRows(arithmetic.cast(in[0]), arithmetic.cast(out[0]), part));
    }
    return (in, out) ->
        workers.run(
            parts,
            part ->
                arithmetic.reduce(
                    node.op(),
                    arithmetic.cast(in[0]),
                    length,
                    arithmetic.cast(out[0]),
                    part.from(),
                    part.to(),
                    arithmetic.allocate(arithmetic.lanes())));
  }

  private void foldRows(A x, A result, Workers.Range part) {
    for (int at = part.from(); at < part.to(); at += inner - at % inner) {
      int run = Math.min(inner - at % inner, part.to() - at);
      System.arraycopy(x, start(at), result, at, run);
      for (int i = 1, from = start(at) + inner; i < length; i++, from += inner) {
        arithmetic.fold(node.op(), x, from, result, at, run);
      }
    }
  }

  private void argmax(A x, long[] result, Workers.Range part) {
    for (int at = part.from(); at < part.to(); at++) {
      int start = start(at);
      int best = 0;
      double largest = arithmetic.get(x, start);
      for (int i = 1; i < length; i++) {
        double value = arithmetic.get(x, start + i * inner);
        if (value > largest) {
          largest = value;
          best = i;
        }
      }
      result[at] = best;
    }
  }

  private void scatterAdd(A x, long[] indices, A result) {
    arithmetic.fill(result, 0, node.result().shape().size(), 0);
    for (int i = 0; i < length; i++) {
      arithmetic.fold(Op.SUM, x, i * inner, result, (int) indices[i] * inner, inner);
    }
  }

  /** Where the entries of one result start. */
  private int start(int result) {
    return result / inner * length * inner + result % inner;
  }
}
