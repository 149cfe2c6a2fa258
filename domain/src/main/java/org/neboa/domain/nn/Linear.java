package org.neboa.domain.nn;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;

/** {@code y = x W + b}. */
public sealed class Linear implements Layer permits MaskedLinear {
  final Parameter weights;
  final Parameter bias;
  final boolean transposed;

  /** Learns {@code NAME_W}, which starts with the variance 1 / inputs, and {@code NAME_b}. */
  public Linear(String name, int inputs, int outputs) {
    this(
        Parameter.normal(name + "_W", Math.sqrt(1.0 / inputs), inputs, outputs),
        Parameter.zeros(name + "_b", outputs));
  }

  /** With the weights {@code [inputs, outputs]} and the bias {@code [outputs]}. */
  public Linear(Parameter weights, Parameter bias) {
    this(weights, bias, false);
  }

  Linear(Parameter weights, Parameter bias, boolean transposed) {
    if (weights.shape().rank() != 2
        || !bias.shape().equals(weights.shape().without(transposed ? 1 : 0))) {
      throw new IllegalArgumentException(
          "the bias %s %s does not fit the weights %s %s"
              .formatted(bias.name(), bias.shape(), weights.name(), weights.shape()));
    }
    this.weights = weights;
    this.bias = bias;
    this.transposed = transposed;
  }

  /** {@code y = x W' + b}, with the weights {@code [outputs, inputs]}. */
  public static Linear transposed(Parameter weights, Parameter bias) {
    return new Linear(weights, bias, true);
  }

  /** W, as the layer uses it. */
  public Tensor weights(Named<Tensor> p) {
    return p.get(weights.name());
  }

  public final Tensor bias(Named<Tensor> p) {
    return p.get(bias.name());
  }

  @Override
  public final List<Parameter> parameters() {
    return List.of(weights, bias);
  }

  @Override
  public final UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    Tensor W = weights(p);
    return x -> x.matmul(W, false, transposed).plus(bias(p));
  }
}
