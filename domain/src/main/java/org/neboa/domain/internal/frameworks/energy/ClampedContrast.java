package org.neboa.domain.internal.frameworks.energy;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.neboa.api.Schema;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/**
 * A two-block energy given its inputs x: {@code log f(y | x) = -F(x, y) - log Z(x)}. Z(x) is a sum
 * over the outputs or the hidden units, if either are few. Otherwise training is contrastive, with
 * chains that start at the data and keep its inputs.
 */
public record ClampedContrast(BipartiteEnergy blocks, Schema schema, int sweeps)
    implements Objective {
  /** Each output state costs a pass of the hidden units, and each hidden state one product. */
  private static final int MOST_OUTPUTS = 6;

  private static final int MOST_HIDDEN = 12;
  private static final int PERTURBATIONS = 4;

  boolean isExact() {
    return blocks.hidden() <= MOST_HIDDEN || hasFewOutputs();
  }

  @Override
  public boolean isRandom() {
    return !isExact();
  }

  /** Without Z(x), a pseudo-likelihood of the outputs. */
  @Override
  public Tensor loss(Named<Tensor> p, Tensor v, Draws draws) {
    if (isExact()) {
      return logZ(p, v).minus(logMasses(p, v));
    }
    Tensor isInput = isInput(v.type());
    UnaryOperator<Tensor> withInputsKept = other -> logMasses(p, isInput.select(v, other));
    return blocks.visibles().pseudoLoss(withInputsKept, v, PERTURBATIONS, draws);
  }

  @Override
  public Loss trainingLoss(Named<Tensor> p, Batch batch) {
    Tensor v = batch.rows();
    if (isExact()) {
      return new Loss(loss(p, v, batch.draws()), Named.none());
    }
    Tensor h = batch.draws().bits(blocks.hiddenLogits(p, v));
    for (int sweep = 0; sweep < sweeps; sweep++) {
      Tensor y = blocks.visibles().draw(blocks.visibleLogits(p, h), batch.draws());
      h = batch.draws().bits(blocks.hiddenLogits(p, isInput(v.type()).select(v, y)));
    }
    Tensor eta = blocks.visibleLogits(p, h);
    Tensor ofInputs = eta.times(v).times(isInput(v.type())).sum(1);
    return new Loss(ofInputs.plus(ofOutputs(p, h, eta)).minus(logMasses(p, v)), Named.none());
  }

  /** {@code -F(x, y)}, with the base measure of the outputs alone. */
  Tensor logMasses(Named<Tensor> p, Tensor v) {
    Tensor outputs =
        v.transpose().gather(Tensor.constant(Array.indices(Inputs.outputs(schema)))).transpose();
    return blocks.visibles().logBaseMeasure(outputs).minus(blocks.freeEnergy(p, v));
  }

  /** For rows with any outputs. It needs {@link #isExact}. */
  Tensor logZ(Named<Tensor> p, Tensor v) {
    Tensor x = v.times(isInput(v.type()));
    int n = v.extent(0);
    if (hasFewOutputs()) {
      int[] outputs = Inputs.outputs(schema);
      Tensor y = states(outputs.length, v.extent(1), i -> Ints.indexOf(outputs, i), v.type());
      Tensor all = x.reshape(n, 1, v.extent(1)).plus(y).reshape(n * y.extent(0), v.extent(1));
      return blocks.freeEnergy(p, all).negate().reshape(n, y.extent(0)).logSumExp(1);
    }
    Tensor h = states(blocks.hidden(), blocks.hidden(), unit -> unit, v.type());
    Tensor eta = blocks.visibleLogits(p, h);
    return x.matmul(eta, false, true).plus(ofOutputs(p, h, eta)).logSumExp(1);
  }

  /** The log-mass of hidden states with the outputs summed out, less what the inputs add. */
  private Tensor ofOutputs(Named<Tensor> p, Tensor h, Tensor eta) {
    Tensor summed = blocks.visibles().logPartition(eta).times(isInput(h.type()).complement());
    return summed.sum(1).minus(blocks.hiddenEnergy(p, h));
  }

  private boolean hasFewOutputs() {
    return blocks.visibles() == Units.BITS && Inputs.outputs(schema).length <= MOST_OUTPUTS;
  }

  /** Every state of some bits, spread over so many columns. A column whose bit is -1 stays 0. */
  private static Tensor states(int bits, int columns, IntUnaryOperator bitOf, DType type) {
    MatrixEntries digit =
        (state, i) -> bitOf.applyAsInt(i) < 0 ? 0 : (state >> bitOf.applyAsInt(i)) & 1;
    return Tensor.constant(Vectors.matrix(1 << bits, columns, digit).cast(type));
  }

  private Tensor isInput(DType type) {
    double[] marks = new double[schema.width()];
    Arrays.stream(schema.inputs()).forEach(i -> marks[i] = 1);
    return Tensor.constant(Array.vector(marks).cast(type));
  }
}
