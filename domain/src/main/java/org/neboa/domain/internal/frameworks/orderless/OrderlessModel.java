package org.neboa.domain.internal.frameworks.orderless;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Ensemble;
import org.neboa.api.Explainer;
import org.neboa.api.Imputer;
import org.neboa.api.Progress;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Differentiable;
import org.neboa.domain.Objective;
import org.neboa.domain.Orderless;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.distributions.UnobservedWeights;
import org.neboa.domain.internal.frameworks.neural.BitSampler;
import org.neboa.domain.internal.rows.Batches;

/** The mean of a network's whole-row probabilities over fixed orderings. */
public final class OrderlessModel implements Ensemble, Imputer, Explainer, Differentiable {
  private final Snapshot snapshot;
  private final Orderless network;
  private final Named<Array> parameters;
  private final OrderingEnsemble members;
  private final OrderlessSweep sweep;
  private final BitSampler sampler;
  private final Step startScoring = this::startScoring;
  private final Step startFilling = this::startFilling;
  private final Step guess = this::guess;
  private final Step surprise = this::surprise;

  public OrderlessModel(
      Snapshot snapshot, Orderless network, Named<Array> parameters, OrderingEnsemble members) {
    this.snapshot = snapshot;
    this.network = network;
    this.parameters = parameters;

    this.members = members;
    this.sweep = new OrderlessSweep(network);
    this.sampler = new BitSampler(sweep, parameters);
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
  public Objective objective() {
    return new OrderlessLoss(network, true, UnobservedWeights.inTraining(snapshot.settings()));
  }

  @Override
  public Breakdown scoreMembers(Table given, Engine engine, Progress progress) {
    Table rows = given.alignedTo(schema());
    return members.score(rows, progress, (order, task) -> logDensities(rows, order, engine, task));
  }

  @Override
  public Array surprises(Table rows, Engine engine) {
    int width = schema().width();
    return Batches.matrix(
        rows.alignedTo(schema()),
        Batches.bits(type(engine)),
        batch -> {
          List<Array> columns =
              IntStream.range(0, width)
                  .mapToObj(
                      i ->
                          engine
                              .run(
                                  parameters,
                                  surprise,
                                  Named.of("v", batch.rows()).with("column", Array.indices(i)))
                              .get("surprise"))
                  .toList();
          return Array.of(
              Shape.of(batch.size(), width),
              IntStream.range(0, batch.size() * width)
                  .mapToDouble(cell -> columns.get(cell % width).get(cell / width))
                  .toArray());
        });
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    return draw(Table.blank(schema(), count), seed, engine);
  }

  /** A row's known cells come first. */
  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return members.draw(
        rows.alignedTo(schema()),
        seed,
        (own, order, randomness) ->
            Batches.fill(
                own,
                Batches.bits(type(engine)),
                batch ->
                    walk(startFilling, batch, order, randomness.branch(batch.index()), engine)
                        .bits()));
  }

  /** One pass gives every blank's probability given the known cells. */
  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return Batches.fill(
        rows.alignedTo(schema()),
        Batches.bits(type(engine)),
        batch -> engine.run(parameters, guess, Named.of("v", batch.rows())).get("v"));
  }

  private double[] logDensities(Table rows, int[] order, Engine engine, Progress.Task task) {
    return Batches.collect(
        rows,
        Batches.bits(type(engine)),
        batch -> {
          // Every cell that counts is known, so what is drawn does not matter.
          Array logMass =
              walk(startScoring, batch, order, Randomness.of(0), engine)
                  .carried()
                  .get(OrderlessSweep.LOG_MASS);
          task.advance(batch.count());
          return logMass;
        });
  }

  private BitSampler.Walked walk(
      Step start, Batches.Batch batch, int[] order, Randomness randomness, Engine engine) {
    return sampler.walk(
        engine.run(parameters, start, Named.of("v", batch.rows())),
        batch.rows(),
        order,
        randomness,
        engine);
  }

  private Step.Result startScoring(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor v = inputs.get("v");
    return new Step.Result(Named.none(), sweep.start(weights, v, v.times(0), Bernoulli.known(v)));
  }

  private Step.Result startFilling(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor known = Bernoulli.known(inputs.get("v"));
    return new Step.Result(
        Named.none(), sweep.start(weights, inputs.get("v"), known, known.complement()));
  }

  private Step.Result guess(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor v = inputs.get("v");
    return Step.Result.of(
        "v", Bernoulli.guess(v, network.logits(weights, v, Bernoulli.known(v)).sigmoid()));
  }

  private Step.Result surprise(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor v = inputs.get("v");
    Tensor here = Tensor.oneHot(inputs.get("column"), v.extent(1), v.type());
    Tensor logits = network.logits(weights, v, Bernoulli.known(v).times(here.complement()));
    return Step.Result.of("surprise", Bernoulli.surprise(logits, v).times(here).sum(1));
  }

  private DType type(Engine engine) {
    return Parameter.precision(parameters, engine);
  }
}
