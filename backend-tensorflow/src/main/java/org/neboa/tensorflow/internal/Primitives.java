package org.neboa.tensorflow.internal;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.tensorflow.internal.Nodes.finish;

import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Philox;
import org.neboa.api.tensor.Shape;
import org.tensorflow.OperationBuilder;
import org.tensorflow.Output;
import org.tensorflow.proto.DataType;

/** Each primitive as TensorFlow operations that have GPU kernels. */
record Primitives(Nodes nodes) {
  List<Output<?>> build(Graph.Node node, List<Output<?>> operands) {
    return node instanceof Graph.Call call
        ? new Kernels(nodes, call, operands).results()
        : List.of(primitive((Graph.Apply) node, operands.toArray(Output<?>[]::new)));
  }

  private Output<?> primitive(Graph.Apply node, Output<?>[] all) {
    Output<?> x = all[0];
    int[] attributes = node.attributes().stream().mapToInt(Integer::intValue).toArray();
    DType type = node.result().type();
    Shape shape = node.result().shape();
    return switch (node.op()) {
      case EXP -> nodes.apply("Exp", x);
      case LOG -> nodes.apply("Log", x);
      case SQRT -> nodes.apply("Sqrt", x);
      case TANH -> nodes.apply("Tanh", x);
      case COS -> nodes.apply("Cos", x);
      case SIGMOID -> nodes.apply("Sigmoid", x);
      case SOFTPLUS -> nodes.apply("Softplus", x);
      case CAST -> nodes.cast(x, type);
      case ADD -> nodes.apply("AddV2", all);
      case SUBTRACT -> nodes.apply("Sub", all);
      case MULTIPLY -> nodes.apply("Mul", all);
      case DIVIDE -> nodes.apply("RealDiv", all);
      case MAXIMUM -> nodes.apply("Maximum", all);
      case GREATER -> nodes.cast(nodes.apply("Greater", all), type);
      case EQUAL -> nodes.cast(nodes.apply("Equal", all), type);
      case SELECT ->
          nodes.apply(
              "SelectV2", nodes.apply("NotEqual", x, nodes.scalar(type, 0)), all[1], all[2]);
      case MATMUL -> matmul(node, all);
      case SUM -> nodes.apply("Sum", x, axis(node));
      case MAX -> nodes.apply("Max", x, axis(node));
      case ARGMAX -> nodes.apply("ArgMax", x, axis(node));
      case CUMSUM ->
          finish(nodes.start("Cumsum", x, axis(node)).setAttr("reverse", node.attribute(1) == 1));
      case RESHAPE -> nodes.reshape(x, shape);
      case TRANSPOSE -> nodes.apply("Transpose", x, nodes.integers(attributes));
      case BROADCAST -> nodes.apply("BroadcastTo", x, nodes.integers(shape.extents()));
      case SLICE -> slice(node, x);
      case CONCAT -> nodes.concat(node.attribute(0), all);
      case GATHER -> nodes.apply("GatherV2", x, all[1], nodes.integer(0));
      case SCATTER_ADD ->
          nodes.apply("UnsortedSegmentSum", x, all[1], nodes.integer(shape.extent(0)));
      case UNIFORM -> nodes.cast(uniform(x, node.attribute(0), shape), type);
    };
  }

  private Output<?> matmul(Graph.Apply node, Output<?>[] operands) {
    boolean flipA = node.attribute(0) == 1;
    boolean flipB = node.attribute(1) == 1;
    return node.result().shape().rank() == 3
        ? nodes.products(operands[0], flipA, operands[1], flipB)
        : nodes.product(operands[0], flipA, operands[1], flipB);
  }

  private Output<?> slice(Graph.Apply node, Output<?> x) {
    Shape shape = node.result().shape();
    int[] begin = new int[shape.rank()];
    begin[node.attribute(0)] = node.attribute(1);
    return nodes.apply("Slice", x, nodes.integers(begin), nodes.integers(shape.extents()));
  }

  /**
   * Always drawn in float32, which is the stream that {@link Philox} gives. The GPU's kernel reads
   * its seed from host memory, so the seed is computed there and need not be copied back.
   */
  private Output<?> uniform(Output<?> seed, int stream, Shape shape) {
    Nodes host = nodes.onHost();
    Output<?> streamSeed = host.apply("AddV2", seed, host.constant(Array.indices(stream, 0)));
    OperationBuilder draw =
        nodes.start("StatelessRandomUniform", nodes.integers(shape.extents()), streamSeed);
    Output<?> fromZero = finish(draw.setAttr("dtype", DataType.DT_FLOAT));
    return nodes.apply("AddV2", fromZero, nodes.scalar(FLOAT32, 0x1p-24));
  }

  private Output<?> axis(Graph.Apply node) {
    return nodes.integer(node.attribute(0));
  }
}
