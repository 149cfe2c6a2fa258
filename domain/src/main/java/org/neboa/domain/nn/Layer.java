package org.neboa.domain.nn;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;

/**
 * A part of a network: some named parameters, and a function of them and of rows {@code x[n,_]}.
 */
@FunctionalInterface
public interface Layer {
  /** A layer with no parameters, such as {@code Layer.of(Tensor::relu)}. */
  static Layer of(UnaryOperator<Tensor> function) {
    return (p, training) -> function;
  }

  /** The arrays that it learns. Their names must be unique within a network. */
  default List<Parameter> parameters() {
    return List.of();
  }

  /**
   * The layer's function, given the values of the network's parameters.
   *
   * @param training random numbers for noise such as dropout; empty when scoring or sampling
   */
  UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training);

  /** The layer's output, with no training noise. */
  default Tensor apply(Named<Tensor> p, Tensor x) {
    return bind(p, Optional.empty()).apply(x);
  }

  /** This layer, with its output fed to another. */
  default Layer then(Layer next) {
    Layer first = this;
    return new Layer() {
      @Override
      public List<Parameter> parameters() {
        return Stream.concat(first.parameters().stream(), next.parameters().stream()).toList();
      }

      @Override
      public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
        return first.bind(p, training).andThen(next.bind(p, training))::apply;
      }
    };
  }
}
