package org.neboa.tensorflow.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Shape;
import org.tensorflow.Output;

/**
 * {@link Kernel#NADE_SIGMOID}, its rectified form and their adjoints. The hidden layer changes only
 * after a 1, so it is computed once for each segment of a row. The number of segments depends on
 * the data, which the port's fixed shapes cannot say.
 */
final class NadeSegments {
  /** A block's products grow as the square of its positions, and fewer would take more nodes. */
  private static final int POSITIONS = 28;

  private final Nodes nodes;
  private final Graph.Call call;
  private final List<Output<?>> in;
  private final int rows;
  private final DType type;
  private final boolean isSigmoid;
  private final List<Block> blocks = new ArrayList<>();

  NadeSegments(Nodes nodes, Graph.Call call, List<Output<?>> in) {
    this.nodes = nodes;
    this.call = call;
    this.in = in;
    this.rows = call.shape(0).extent(0);
    this.type = call.results().get(0).type();
    this.isSigmoid = call.kernel().name().startsWith("NADE_SIGMOID");
    Output<?> a =
        nodes.apply("BroadcastTo", in.get(2), nodes.integers(rows, call.shape(1).extent(1)));
    for (int from = 0; from < call.shape(0).extent(1); from += POSITIONS) {
      Block block = new Block(from, Math.min(POSITIONS, call.shape(0).extent(1) - from), a);
      blocks.add(block);
      a =
          nodes.apply(
              "AddV2", a, nodes.product(block.v, false, block.ofPositions(in.get(1)), false));
    }
  }

  List<Output<?>> logits() {
    return List.of(nodes.concat(1, blocks.stream().map(Block::logits).toArray(Output<?>[]::new)));
  }

  /** Those of W, c and V. */
  List<Output<?>> gradients() {
    Output<?>[] dW = new Output<?>[blocks.size()];
    Output<?>[] dV = new Output<?>[blocks.size()];
    Output<?> later = nodes.constant(Array.zeros(type, Shape.of(rows, call.shape(1).extent(1))));
    for (int b = blocks.size() - 1; b >= 0; b--) {
      Block block = blocks.get(b);
      Output<?> g = nodes.apply("Mul", block.bySegment(block.ofColumns(in.get(4))), block.covers);
      Output<?> dh = nodes.product(g, false, block.ofPositions(in.get(3)), false);
      Output<?> da =
          isSigmoid
              ? nodes.apply("SigmoidGrad", block.h, dh)
              : nodes.apply("ReluGrad", dh, block.h);
      dV[b] = nodes.product(g, true, block.h, false);
      dW[b] =
          nodes.apply(
              "AddV2",
              nodes.product(block.earlier, true, da, false),
              nodes.product(block.v, true, later, false));
      later = nodes.apply("AddV2", later, block.byRow(da));
    }
    Output<?> dc = call.shape(2).rank() == 1 ? nodes.apply("Sum", later, nodes.integer(0)) : later;
    return List.of(nodes.concat(0, dW), dc, nodes.concat(0, dV));
  }

  /** K positions, in which the rows have S segments between them. */
  private final class Block {
    private final int from;
    private final int K;
    private final Output<?> v;
    private final Output<?> rowOfSegment;

    /** As {@code [S,K]}: the ones before a segment, and the positions in it. */
    private final Output<?> earlier;

    private final Output<?> covers;

    /** As {@code [S,H]}. */
    private final Output<?> h;

    /** From the sums {@code a[n,H]} at its first position. */
    Block(int from, int K, Output<?> a) {
      this.from = from;
      this.K = K;
      this.v = ofColumns(in.get(0));
      Output<?> isFirst = matrix(1, (only, j) -> j == 0);
      Output<?> starts =
          nodes.apply(
              "AddV2", nodes.product(v, false, matrix(K, (i, j) -> j == i + 1), false), isFirst);
      Output<?> cells =
          flat(nodes.apply("Where", flat(nodes.apply("Greater", starts, nodes.scalar(type, 0)))));
      Output<?> length = nodes.scalar(DType.INT64, K);
      this.rowOfSegment = nodes.apply("FloorDiv", cells, length);
      Output<?> before = gather(matrix(K, (i, j) -> j < i), nodes.apply("FloorMod", cells, length));
      this.earlier = nodes.apply("Mul", bySegment(v), before);
      Output<?> number = nodes.product(starts, false, matrix(K, (i, j) -> j >= i), false);
      Output<?> own = gather(nodes.reshape(number, Shape.of(rows * K, 1)), cells);
      this.covers = nodes.cast(nodes.apply("Equal", bySegment(number), own), type);
      Output<?> sums =
          nodes.apply(
              "AddV2", bySegment(a), nodes.product(earlier, false, ofPositions(in.get(1)), false));
      this.h = nodes.apply(isSigmoid ? "Sigmoid" : "Relu", sums);
    }

    Output<?> logits() {
      return byRow(
          nodes.apply("Mul", nodes.product(h, false, ofPositions(in.get(3)), true), covers));
    }

    Output<?> ofColumns(Output<?> cells) {
      return nodes.apply("Slice", cells, nodes.integers(0, from), nodes.integers(-1, K));
    }

    Output<?> ofPositions(Output<?> weights) {
      return nodes.apply("Slice", weights, nodes.integers(from, 0), nodes.integers(K, -1));
    }

    Output<?> bySegment(Output<?> ofRows) {
      return gather(ofRows, rowOfSegment);
    }

    Output<?> byRow(Output<?> ofSegments) {
      return nodes.apply("UnsortedSegmentSum", ofSegments, rowOfSegment, nodes.integer(rows));
    }

    private Output<?> gather(Output<?> table, Output<?> indices) {
      return nodes.apply("GatherV2", table, indices, nodes.integer(0));
    }

    private Output<?> flat(Output<?> x) {
      return nodes.apply("Reshape", x, nodes.integers(-1));
    }

    private Output<?> matrix(int height, BiPredicate<Integer, Integer> isOne) {
      double[] ones =
          IntStream.range(0, height * K)
              .mapToDouble(at -> isOne.test(at / K, at % K) ? 1 : 0)
              .toArray();
      return nodes.constant(Array.of(Shape.of(height, K), ones).cast(type));
    }
  }
}
