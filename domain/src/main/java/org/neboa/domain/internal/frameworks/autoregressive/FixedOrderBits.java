package org.neboa.domain.internal.frameworks.autoregressive;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Optional;
import java.util.function.BinaryOperator;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.frameworks.neural.BitSampler;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.rows.RowStep;
import org.neboa.domain.internal.rows.ShapeCheck;

/** Scores bits by a family's conditionals in one pass, and draws them by its sweep. */
public final class FixedOrderBits implements CellNetwork.FixedOrder {
  private final Conditionals conditionals;
  private final BitSampler sampler;
  private final RowStep logDensity =
      step((z, v) -> Bernoulli.logMass(z, v).times(Bernoulli.known(v)).cast(FLOAT64).sum(1));
  private final RowStep probability = step((logits, v) -> logits.sigmoid());
  private final RowStep surprise = step(Bernoulli::surprise);

  public FixedOrderBits(Conditionals conditionals) {
    this.conditionals = conditionals;
    this.sampler = new BitSampler(conditionals.sweep(), Optional.empty());
  }

  @Override
  public Tensor predictions(Named<Tensor> p, Tensor v) {
    return ShapeCheck.perCell("Conditionals.logits", conditionals.logits(p, v), v);
  }

  @Override
  public Tensor logMasses(
      Named<Tensor> p, Tensor v, Tensor observed, Optional<Objective.Batch> training) {
    if (training.isEmpty()) {
      return Bernoulli.logMass(predictions(p, v), v);
    }
    Tensor logits = conditionals.trainingLogits(p, v, training.get().draws());
    return Bernoulli.logMass(ShapeCheck.perCell("Conditionals.trainingLogits", logits, v), v);
  }

  @Override
  public double[] logDensities(
      Named<Array> p, Table rows, int[] order, Engine engine, Progress.Task task) {
    return batches(p, rows, engine).scoredOn(engine).collect(logDensity.with(p, engine));
  }

  Array probabilities(Named<Array> p, Table rows, Engine engine) {
    return batches(p, rows, engine).matrix(probability.with(p, engine));
  }

  @Override
  public Array surprises(Named<Array> p, Table rows, Engine engine) {
    return batches(p, rows, engine).matrix(surprise.with(p, engine));
  }

  @Override
  public Table draw(Named<Array> p, Table rows, int[] order, Randomness randomness, Engine engine) {
    return sampler.draw(p, batches(p, rows, engine), order, randomness, engine);
  }

  /** A step that gives a function of the logits and the rows. The conditionals see a blank as 0. */
  private RowStep step(BinaryOperator<Tensor> result) {
    return RowStep.of((p, v) -> result.apply(predictions(p, v.times(Bernoulli.known(v))), v));
  }
}
