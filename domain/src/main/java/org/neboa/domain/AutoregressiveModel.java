package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT64;

import org.neboa.api.Autoregressive;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.Batches;

/** {@code log f(v) = sum_i log P(v_i | v_1..v_(i-1))}, exactly, for any conditionals. */
final class AutoregressiveModel implements Autoregressive, Differentiable {
  private final Snapshot snapshot;
  private final Conditionals conditionals;
  private final Named<Array> parameters;
  private final int[] order;
  private final AncestralSampler sampler;
  private final Step logDensity = this::logDensity;
  private final Step probability = this::probability;

  AutoregressiveModel(
      Snapshot snapshot, Conditionals conditionals, Named<Array> parameters, int[] order) {
    this.snapshot = snapshot;
    this.conditionals = conditionals;
    this.parameters = parameters;
    this.order = order;
    this.sampler = new AncestralSampler(conditionals.sweep(), parameters, order.length);
  }

  /** The negative log-likelihood. */
  static Objective objective(Conditionals conditionals) {
    return (weights, v, draws) ->
        Bernoulli.logMass(conditionals.logits(weights, v), v).sum(1).negate();
  }

  @Override
  public Objective objective() {
    return objective(conditionals);
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Named<Array> parameters() {
    return parameters;
  }

  @Override
  public int[] order() {
    return order.clone();
  }

  @Override
  public Scores score(Table rows, Engine engine) {
    return new Scores(inBatches(logDensity, rows, engine), Kind.EXACT);
  }

  @Override
  public Array probabilities(Table rows, Engine engine) {
    double[] byPosition = inBatches(probability, rows, engine);
    double[] byColumn = new double[byPosition.length];
    for (int cell = 0; cell < byPosition.length; cell++) {
      int position = cell % order.length;
      byColumn[cell - position + order[position]] = byPosition[cell];
    }
    return Array.of(Shape.of(rows.rows(), order.length), byColumn);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    return Batches.generate(
        schema(),
        count,
        (index, rows) -> sampler.draw(rows, order, randomness.branch(index), engine));
  }

  private Step.Result logDensity(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor v = inputs.get("v");
    return Step.Result.of(
        "result", Bernoulli.logMass(conditionals.logits(weights, v), v).cast(FLOAT64).sum(1));
  }

  private Step.Result probability(Named<Tensor> weights, Named<Tensor> inputs) {
    return Step.Result.of("result", conditionals.logits(weights, inputs.get("v")).sigmoid());
  }

  private double[] inBatches(Step step, Table rows, Engine engine) {
    return Batches.collect(
        rows.alignedTo(schema()).selectColumns(order),
        engine.precision(parameters.values().get(0).type()),
        (index, v) -> engine.run(parameters, step, Named.of("v", v)).get("result"));
  }
}
