package org.neboa.domain.nn;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.Vectors;

/**
 * A linear layer in which a unit reads only units whose degree is at most its own (Germain, Gregor,
 * Murray and Larochelle 2015). A degree is the number of columns that a unit may depend on. So,
 * counting from 0, column i's inputs have the degree i + 1 and its outputs the degree i.
 */
public final class MaskedLinear extends Linear {
  private final int[] inputDegrees;
  private final int[] outputDegrees;

  /** With the parameters of {@link Linear#Linear(String, int, int)}. */
  public MaskedLinear(String name, int[] inputDegrees, int[] outputDegrees) {
    this(new Linear(name, inputDegrees.length, outputDegrees.length), inputDegrees, outputDegrees);
  }

  /** With the parameters of another layer. */
  public MaskedLinear(Linear layer, int[] inputDegrees, int[] outputDegrees) {
    super(layer.weights, layer.bias, layer.transposed);
    if (outputDegrees.length != bias.shape().size()
        || inputDegrees.length != weights.shape().extent(transposed ? 1 : 0)) {
      throw new IllegalArgumentException(
          "each input and output of " + weights.name() + " needs one degree");
    }
    this.inputDegrees = inputDegrees.clone();
    this.outputDegrees = outputDegrees.clone();
  }

  /** Degrees for a hidden layer, spread evenly from 1 to one less than the columns. */
  public static int[] hiddenDegrees(int units, int columns) {
    return Vectors.ints(units, j -> 1 + (int) ((long) j * (columns - 1) / units));
  }

  /** W, with zeros where an output may not read an input. */
  @Override
  public Tensor weights(Named<Tensor> p) {
    Tensor W = super.weights(p);
    Tensor in = Tensor.constant(Array.indices(inputDegrees).cast(W.type()));
    Tensor out = Tensor.constant(Array.indices(outputDegrees).cast(W.type())).plus(0.5);
    Tensor reader = transposed ? out.reshape(outputDegrees.length, 1) : out;
    return W.times(reader.greaterThan(transposed ? in : in.reshape(inputDegrees.length, 1)));
  }
}
