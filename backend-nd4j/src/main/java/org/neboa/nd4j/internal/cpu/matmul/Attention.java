package org.neboa.nd4j.internal.cpu.matmul;

import java.util.List;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * Causal attention and its gradients for one thread's heads, a block of queries at a time. A block
 * meets only the keys up to its end, and its weights never leave the cache. They have a column for
 * each query, so that the softmax needs no sum across a vector's lanes.
 */
final class Attention<A> {
  private final PrimitiveLoops<A> loops;
  private final Tiles<A> tiles;
  private final Workers.Range own;
  private final int length;
  private final int heads;
  private final int d;
  private final int block;
  private final double scale;
  private final Matrix<A> keys;
  private final Matrix<A> values;
  private final Matrix<A> weights;
  private final Matrix<A> scoreGradients;
  private final Matrix<A> columns;
  private final Matrix<A> paddedRows;
  private final Matrix<A> product;
  private final Matrix<A> keyGradients;
  private final Matrix<A> valueGradients;

  /** For operands of this shape, whose heads are numbered through all the rows. */
  Attention(Shape shape, Workers.Range own, Cpu<A> cpu, int thread) {
    this.loops = cpu.loops;
    this.own = own;
    this.length = shape.extent(1);
    this.heads = shape.extent(2);
    this.d = shape.extent(3);
    this.tiles = new Tiles<>(cpu, Math.max(d, length));
    this.block = tiles.width;
    this.scale = 1 / Math.sqrt(d);
    this.keys = Matrix.in(cpu, thread, 0, length, d);
    this.values = Matrix.in(cpu, thread, 1, length, d);
    this.weights = Matrix.in(cpu, thread, 2, length, block);
    this.scoreGradients = Matrix.in(cpu, thread, 3, length, block);
    this.columns = Matrix.in(cpu, thread, 4, d, block);
    int padded = MatmulLayout.roundUp(d, block);
    this.paddedRows = Matrix.in(cpu, thread, 8, block, padded);
    this.product = Matrix.in(cpu, thread, 5, length, padded);
    this.keyGradients = Matrix.in(cpu, thread, 6, length, padded);
    this.valueGradients = Matrix.in(cpu, thread, 7, length, padded);
  }

  /** {@code (q, k, v) -> y}. */
  void forward(List<A> operands, List<A> results) {
    for (int head = own.from(); head < own.to(); head++) {
      load(operands, head);
      for (int from = 0; from < length; from += block) {
        int count = Math.min(block, length - from);
        weigh(view(operands.get(0), head, from), from, count);
        Matrix<A> y = view(results.get(0), head, from);
        tiles.multiply(values.transposed(), weights, y.transposed(), d, count, from + count);
      }
    }
  }

  /** {@code (q, k, v, g) -> (dq, dk, dv)}. The weights are computed again. */
  void backward(List<A> operands, List<A> results) {
    for (int head = own.from(); head < own.to(); head++) {
      load(operands, head);
      loops.fill(keyGradients.array, 0, length * product.rowStride, 0);
      loops.fill(valueGradients.array, 0, length * product.rowStride, 0);
      for (int from = 0; from < length; from += block) {
        int count = Math.min(block, length - from);
        int end = from + count;
        Matrix<A> q = view(operands.get(0), head, from);
        Matrix<A> g = view(operands.get(3), head, from);
        Matrix<A> dq = view(results.get(0), head, from);
        weigh(q, from, count);
        tiles.multiply(values, asColumns(g, count), scoreGradients, end, block, d);
        loops.throughSoftmax(weights.array, scoreGradients.array, end, block, scale);
        tiles.multiply(keys.transposed(), scoreGradients, dq.transposed(), d, count, end);
        addProduct(scoreGradients, q, keyGradients, end, count);
        addProduct(weights, g, valueGradients, end, count);
      }
      tiles.copy(keyGradients, view(results.get(1), head, 0), length, d);
      tiles.copy(valueGradients, view(results.get(2), head, 0), length, d);
    }
  }

  private void load(List<A> operands, int head) {
    tiles.copy(view(operands.get(1), head, 0), keys, length, d);
    tiles.copy(view(operands.get(2), head, 0), values, length, d);
  }

  /** Sets the weights of a block of queries, which starts at the position {@code from}. */
  private void weigh(Matrix<A> q, int from, int count) {
    tiles.multiply(keys, asColumns(q, count), weights, from + count, block, d);
    for (int key = 1; key < count; key++) {
      int at = (from + key) * block;
      loops.fill(weights.array, at, at + key, Double.NEGATIVE_INFINITY);
    }
    loops.softmax(weights.array, from + count, block, scale);
  }

  /** A block's rows as columns, with zeros after them if the block is short. */
  private Matrix<A> asColumns(Matrix<A> rows, int count) {
    loops.fill(columns.array, 0, d * block, 0);
    tiles.copy(rows.transposed(), columns, d, count);
    return columns;
  }

  private void addProduct(
      Matrix<A> byKey, Matrix<A> byQuery, Matrix<A> total, int rows, int count) {
    int padded = product.rowStride;
    loops.fill(paddedRows.array, 0, count * padded, 0);
    tiles.copy(byQuery, paddedRows, count, d);
    tiles.multiply(byKey, paddedRows, product, rows, padded, count);
    loops.accumulate(Op.SUM, product.array, 0, total.array, 0, rows * padded);
  }

  /** One head's part of an operand or a result, from a position on. */
  private Matrix<A> view(A array, int head, int position) {
    int at = ((head / heads * length + position) * heads + head % heads) * d;
    return new Matrix<>(array, heads * d, 1).at(at);
  }
}
