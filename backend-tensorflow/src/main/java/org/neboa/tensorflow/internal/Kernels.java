package org.neboa.tensorflow.internal;

import static org.neboa.tensorflow.internal.Nodes.finish;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.neboa.api.internal.Taps;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Shape;
import org.tensorflow.OperationBuilder;
import org.tensorflow.Output;

/** One call of a kernel, as TensorFlow's own operations. */
record Kernels(Nodes nodes, Graph.Call call, List<Output<?>> in) {
  static final Set<Kernel> OFFERED =
      Set.of(
          Kernel.SIGMOID_ADJOINT,
          Kernel.NADE_SIGMOID,
          Kernel.NADE_SIGMOID_ADJOINT,
          Kernel.NADE_RELU,
          Kernel.NADE_RELU_ADJOINT,
          Kernel.CONVOLUTION,
          Kernel.CONVOLUTION_ADJOINT,
          Kernel.MASKED_CONVOLUTION,
          Kernel.MASKED_CONVOLUTION_ADJOINT,
          Kernel.CAUSAL_ATTENTION,
          Kernel.CAUSAL_ATTENTION_ADJOINT);

  List<Output<?>> results() {
    return switch (call.kernel()) {
      case SIGMOID_ADJOINT -> List.of(nodes.apply("SigmoidGrad", in.get(0), in.get(1)));
      case NADE_SIGMOID, NADE_RELU -> new NadeSegments(nodes, call, in).logits();
      case NADE_SIGMOID_ADJOINT, NADE_RELU_ADJOINT -> new NadeSegments(nodes, call, in).gradients();
      case CONVOLUTION, MASKED_CONVOLUTION ->
          List.of(nodes.apply("BiasAdd", convolution("Conv2D", in.get(0), filter()), in.get(2)));
      case CONVOLUTION_ADJOINT, MASKED_CONVOLUTION_ADJOINT -> convolutionGradients();
      case CAUSAL_ATTENTION ->
          List.of(
              swapHeads(nodes.products(attentionWeights(), false, swapHeads(in.get(2)), false)));
      case CAUSAL_ATTENTION_ADJOINT -> attentionGradients();
      default -> throw new IllegalArgumentException(call.kernel() + " was not offered");
    };
  }

  private List<Output<?>> convolutionGradients() {
    Output<?> g = in.get(3);
    Output<?> ofFilter = convolution("Conv2DBackpropFilter", in.get(0), sizes(filterShape()), g);
    Output<?> flat = nodes.reshape(ofFilter, Shape.of(filterShape().size()));
    Output<?> ofTaps =
        nodes.apply("Slice", flat, nodes.integers(0), nodes.integers(call.shape(1).size()));
    return List.of(
        convolution("Conv2DBackpropInput", sizes(call.shape(0)), filter(), g),
        nodes.reshape(ofTaps, call.shape(1)),
        nodes.apply("BiasAddGrad", g));
  }

  /** A masked window loses its lines below the centre, and the grid its padding there. */
  private Output<?> convolution(String operation, Output<?>... inputs) {
    Taps taps = Taps.of(call.shape(1));
    long above = taps.height() / 2;
    long below = taps.lines() - 1 - above;
    long beside = taps.width() / 2;
    long[] paddings = {0, 0, above, below, beside, beside, 0, 0};
    OperationBuilder node = nodes.start(operation, inputs).setAttr("padding", "EXPLICIT");
    node.setAttr("strides", new long[] {1, 1, 1, 1}).setAttr("explicit_paddings", paddings);
    return finish(node);
  }

  /** The weights, with zeros for the masked taps of their last line. */
  private Output<?> filter() {
    int masked = filterShape().size() - call.shape(1).size();
    if (masked == 0) {
      return nodes.reshape(in.get(1), filterShape());
    }
    Output<?> taps = nodes.reshape(in.get(1), Shape.of(call.shape(1).size()));
    Output<?> zeros = nodes.constant(Array.zeros(type(), Shape.of(masked)));
    return nodes.reshape(nodes.concat(0, taps, zeros), filterShape());
  }

  private Shape filterShape() {
    Taps taps = Taps.of(call.shape(1));
    return Shape.of(taps.lines(), taps.width(), call.shape(1).extent(-2), call.shape(1).extent(-1));
  }

  /** As {@code [n,heads,L,L]}. TensorFlow has no single operation for attention. */
  private Output<?> attentionWeights() {
    int length = call.shape(0).extent(1);
    Output<?> j = nodes.constant(Array.indices(IntStream.range(0, length).toArray()).cast(type()));
    Output<?> later = nodes.apply("Greater", j, nodes.reshape(j, Shape.of(length, 1)));
    Output<?> scores =
        nodes.products(scaled(swapHeads(in.get(0))), false, swapHeads(in.get(1)), true);
    Output<?> never = nodes.scalar(type(), Double.NEGATIVE_INFINITY);
    return nodes.apply("Softmax", nodes.apply("SelectV2", later, never, scores));
  }

  private List<Output<?>> attentionGradients() {
    Output<?> weights = attentionWeights();
    Output<?> g = swapHeads(in.get(3));
    Output<?> ofWeights = nodes.products(g, false, swapHeads(in.get(2)), true);
    Output<?> terms = nodes.apply("Mul", weights, ofWeights);
    Output<?> mean = finish(nodes.start("Sum", terms, nodes.integer(3)).setAttr("keep_dims", true));
    Output<?> ofScores = nodes.apply("Mul", weights, nodes.apply("Sub", ofWeights, mean));
    return List.of(
        swapHeads(scaled(nodes.products(ofScores, false, swapHeads(in.get(1)), false))),
        swapHeads(scaled(nodes.products(ofScores, true, swapHeads(in.get(0)), false))),
        swapHeads(nodes.products(weights, true, g, false)));
  }

  /** Between {@code [n,L,heads,d]} and {@code [n,heads,L,d]}. */
  private Output<?> swapHeads(Output<?> x) {
    return nodes.apply("Transpose", x, nodes.integers(0, 2, 1, 3));
  }

  private Output<?> scaled(Output<?> x) {
    return nodes.apply("Mul", x, nodes.scalar(type(), 1 / Math.sqrt(call.shape(0).extent(3))));
  }

  private Output<?> sizes(Shape shape) {
    return nodes.integers(shape.extents());
  }

  private DType type() {
    return call.results().get(0).type();
  }
}
