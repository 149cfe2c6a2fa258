package org.neboa.domain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.api.Ensemble;
import org.neboa.api.Imputer;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.Batches;
import org.neboa.domain.internal.Groups;
import org.neboa.domain.internal.LogSpace;

/**
 * The mean of a network's whole-row probabilities over fixed orderings. A row with blanks has its
 * known cells put first, which is normalised but is not this mixture's marginal.
 */
final class OrderlessModel implements Ensemble, Imputer, Differentiable {
  private final Snapshot snapshot;
  private final Orderless network;
  private final Named<Array> parameters;
  private final Randomness orderings;
  private final int members;
  private final OrderlessSweep sweep;
  private final AncestralSampler sampler;
  private final Step startScoring = this::startScoring;
  private final Step startFilling = this::startFilling;
  private final Step guess = this::guess;

  OrderlessModel(
      Snapshot snapshot,
      Orderless network,
      Named<Array> parameters,
      Randomness orderings,
      int members) {
    this.snapshot = snapshot;
    this.network = network;
    this.parameters = parameters;
    this.orderings = orderings;
    this.members = members;
    this.sweep = new OrderlessSweep(network);
    this.sampler = new AncestralSampler(sweep, parameters);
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
    return new OrderlessLoss(network);
  }

  @Override
  public Breakdown scoreMembers(Table given, Engine engine, Progress progress) {
    Table rows = given.alignedTo(schema());
    IntFunction<Kind> kind =
        row -> rows.firstBlank(row).isPresent() ? Kind.APPROXIMATE : Kind.EXACT;
    List<Scores> each = new ArrayList<>();
    try (Progress.Task task = progress.begin("Scoring", (long) members * rows.rows())) {
      for (int member = 0; member < members; member++) {
        each.add(new Scores(logDensities(rows, order(member), engine, task), kind, Interval.NONE));
        task.milestone("ordering " + (member + 1) + " of " + members);
      }
    }
    double[] mixed = new double[rows.rows()];
    Arrays.setAll(
        mixed,
        row ->
            LogSpace.mean(each.stream().mapToDouble(scores -> scores.logDensity(row)).toArray()));
    return new Breakdown(new Scores(mixed, kind, Interval.NONE), each);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    return draw(Table.blank(schema(), count), seed, engine);
  }

  /** Each row takes one member at random, and its known cells come first. */
  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    int[] memberOfRow =
        Arrays.stream(randomness.uniforms(rows.rows()))
            .mapToInt(u -> (int) (u * members))
            .toArray();
    return Groups.map(
        rows.alignedTo(schema()),
        memberOfRow,
        (member, own) ->
            Batches.map(
                own,
                type(engine),
                batch ->
                    walk(
                            startFilling,
                            batch,
                            order(member),
                            randomness.branch(member).branch(batch.index()),
                            engine)
                        .bits()));
  }

  /** One pass gives every blank's probability given the known cells. */
  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return Batches.map(
        rows.alignedTo(schema()),
        type(engine),
        batch -> engine.run(parameters, guess, Named.of("v", batch.rows())).get("v"));
  }

  private double[] logDensities(Table rows, int[] order, Engine engine, Progress.Task task) {
    return Batches.collect(
        rows,
        type(engine),
        batch -> {
          // Every cell that counts is known, so what is drawn does not matter.
          Array logMass =
              walk(startScoring, batch, order, orderings, engine)
                  .carried()
                  .get(OrderlessSweep.LOG_MASS);
          task.advance(batch.count());
          return logMass;
        });
  }

  private AncestralSampler.Walked walk(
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

  private int[] order(int member) {
    return orderings.branch(member).permutation(schema().width());
  }

  private DType type(Engine engine) {
    return Parameter.precision(parameters, engine);
  }
}
