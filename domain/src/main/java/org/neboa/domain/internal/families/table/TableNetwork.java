package org.neboa.domain.internal.families.table;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.hipparchus.special.Erf;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.NumberVariable;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.nn.Dropout;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.LayerNorm;
import org.neboa.domain.nn.Linear;
import org.neboa.domain.nn.Residual;

/**
 * An orderless NADE (Uria, Murray and Larochelle 2014) with residual blocks. For a mask m of
 * observed variables,
 *
 * <pre>
 * (a, shifts) = first(the inputs of the variables in m)
 * outputs = last(norm(blocks(a)))
 * </pre>
 *
 * <p>The outputs are every variable's token logits and then, for the M numbers, the logits, means
 * and log-scales of K logistics, as {@code [3K,M]}. A number's shift is added to its means, so a
 * linear relation needs no hidden unit.
 */
final class TableNetwork {
  /** About the variance of a first-layer sum when every variable is observed. */
  private static final double INPUT_VARIANCE = 0.3;

  final TableCodec codec;
  final List<Variable> variables;
  final int components;

  /** The indices of the variables that are numbers. */
  final int[] numbers;

  /** Where each variable's inputs start, and last how many there are. */
  final int[] firstInput;

  /** The same for tokens. */
  final int[] firstToken;

  final Linear first;
  private final int hidden;
  private final Layer blocks;
  private final Linear last;

  TableNetwork(Snapshot snapshot) {
    this.codec = TableCodec.restore(snapshot);
    this.variables = codec.variables;
    Settings settings = snapshot.settings();
    double dropout = settings.get(TrainingBudget.DROPOUT);
    int V = variables.size();
    this.hidden = settings.get(HiddenLayers.HIDDEN);
    this.components = settings.get(TableFamily.COMPONENTS);
    this.numbers = Vectors.where(V, v -> variables.get(v) instanceof NumberVariable);
    this.firstInput = Vectors.starts(V, v -> variables.get(v).inputs());
    this.firstToken = Vectors.starts(V, v -> variables.get(v).tokens());
    int width = hidden + numbers.length;
    Shape shape = Shape.of(firstInput[V], width);
    double spread = Math.sqrt(INPUT_VARIANCE / V);
    Parameter.Start noShifts =
        (train, randomness) -> {
          double[] z = randomness.normals(shape.size());
          return Vectors.of(z.length, i -> i % width < hidden ? z[i] * spread : 0);
        };
    this.first =
        new Linear(new Parameter("first_W", shape, noShifts), Parameter.zeros("first_b", width));
    this.blocks =
        IntStream.range(0, settings.get(TrainingBudget.LAYERS))
            .<Layer>mapToObj(layer -> Residual.block("block" + layer, hidden, dropout))
            .reduce(Layer.of(UnaryOperator.identity()), Layer::then)
            .then(new LayerNorm("norm", hidden))
            .then(new Dropout(dropout));
    int outputs = firstToken[V] + 3 * components * numbers.length;
    Parameter bias = new Parameter("last_b", Shape.of(outputs), (train, randomness) -> marginals());
    this.last = Linear.transposed(Parameter.normal("last_W", 0.002, outputs, hidden), bias);
  }

  List<Parameter> parameters() {
    return first.then(blocks).then(last).parameters();
  }

  /** All the outputs before any shift, as {@code [outputs,n]}, from the first layer's sums. */
  Tensor outputs(Named<Tensor> p, Tensor sums, Optional<Draws> training) {
    Tensor b = last.bias(p);
    return last.weights(p)
        .matmul(blocks.bind(p, training).apply(sums.slice(1, 0, hidden)), false, true)
        .plus(b.reshape(b.extent(0), 1));
  }

  /** The shifts, as {@code [M,n]}. */
  Tensor shifts(Tensor sums) {
    return sums.slice(1, hidden, hidden + numbers.length).transpose();
  }

  /** The last layer's units, from the first layer's sums. */
  Tensor hidden(Named<Tensor> p, Tensor sums) {
    return blocks.apply(p, sums.slice(1, 0, hidden));
  }

  /** The outputs at some indices alone, as {@code [n,indices]}, from those units. */
  Tensor outputsAt(Named<Tensor> p, Tensor units, Tensor indices) {
    return units
        .matmul(last.weights(p).gather(indices), false, true)
        .plus(last.bias(p).gather(indices));
  }

  /** The indices of one variable's outputs, in the order that {@link Variable#given} takes them. */
  int[] outputsOf(int variable) {
    int number = Arrays.binarySearch(numbers, variable);
    IntStream mixture =
        IntStream.range(0, number < 0 ? 0 : 3 * components)
            .map(i -> firstToken[variables.size()] + i * numbers.length + number);
    return IntStream.concat(
            IntStream.range(firstToken[variable], firstToken[variable + 1]), mixture)
        .toArray();
  }

  /** The index of a number's shift among the first layer's sums, or -1 for a label. */
  int shiftOf(int variable) {
    int number = Arrays.binarySearch(numbers, variable);
    return number < 0 ? -1 : hidden + number;
  }

  /** Output biases that fit each variable by itself: its logistics make a standard normal. */
  private double[] marginals() {
    int K = components;
    int M = numbers.length;
    double[] mixture = new double[3 * K];
    for (int k = 0; k < K; k++) {
      mixture[K + k] = Math.sqrt(2) * Erf.erfInv((2 * k + 1.0) / K - 1) * 0.9;
      mixture[2 * K + k] = StrictMath.log(K == 1 ? 0.57 : 0.3);
    }
    double[][] logits = variables.stream().map(Variable::startingLogits).toArray(double[][]::new);
    return Doubles.concat(Doubles.concat(logits), Vectors.of(3 * K * M, i -> mixture[i / M]));
  }
}
