package org.neboa.domain.internal.frameworks.orderless;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Objective;
import org.neboa.domain.Orderless;
import org.neboa.domain.internal.frameworks.neural.BitNetwork;
import org.neboa.domain.internal.frameworks.neural.BitSampler;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;
import org.neboa.domain.internal.rows.ShapeCheck;

/** Scores and draws bits by sweeping a family's orderless network along an ordering. */
public final class AnyOrderBits implements CellNetwork.AnyOrder, BitNetwork {
  private final Orderless network;
  private final OrderlessSweep sweep;
  private final BitSampler sampler;
  private final Step startScoring = this::startScoring;
  private final Step startFilling = this::startFilling;
  private final RowStep guess =
      RowStep.of((p, v) -> Bernoulli.guess(v, logits(p, v, Bernoulli.known(v)).sigmoid()));
  private final Step surprise = this::surpriseOfOneColumn;

  public AnyOrderBits(Orderless network) {
    this.network = network;
    this.sweep = new OrderlessSweep(network);
    this.sampler = new BitSampler(sweep);
  }

  @Override
  public Tensor logMasses(Named<Tensor> p, Tensor v, Tensor m, Optional<Objective.Batch> training) {
    return training
        .map(
            batch ->
                ShapeCheck.perCell(
                    "Orderless.trainingLogMass", network.trainingLogMass(p, v, m, batch.done()), v))
        .orElseGet(() -> Bernoulli.logMass(logits(p, v, m), v));
  }

  @Override
  public double[] logDensities(
      Named<Array> p, Table rows, int[] order, Engine engine, Progress.Task task) {
    return Batches.collect(
        rows,
        encoder(p, engine),
        engine,
        task,
        // Only known cells count, so the random numbers do not matter.
        batch ->
            walk(p, startScoring, batch, order, Randomness.of(0), engine)
                .carried()
                .get(OrderlessSweep.LOG_MASS));
  }

  @Override
  public Array surprises(Named<Array> p, Table rows, Engine engine) {
    int width = rows.width();
    return Batches.matrix(
        rows,
        encoder(p, engine),
        batch -> {
          List<Array> columns =
              IntStream.range(0, width)
                  .mapToObj(
                      i ->
                          engine
                              .run(
                                  p,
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
  public Table draw(Named<Array> p, Table rows, int[] order, Randomness randomness, Engine engine) {
    return Batches.fill(
        rows,
        encoder(p, engine),
        engine,
        batch ->
            walk(p, startFilling, batch, order, randomness.branch(batch.index()), engine).bits());
  }

  @Override
  public Table guess(Named<Array> p, Table rows, Engine engine) {
    return Batches.fill(rows, encoder(p, engine), guess.with(p, engine));
  }

  private BitSampler.Walked walk(
      Named<Array> p,
      Step start,
      Batches.Batch batch,
      int[] order,
      Randomness randomness,
      Engine engine) {
    return sampler.walk(
        p,
        engine.run(p, start, Named.of("v", batch.rows())),
        batch.rows(),
        order,
        randomness,
        engine);
  }

  /**
   * The network starts from zeros and not from the row, so it cannot read a cell before its turn.
   */
  private Step.Result startScoring(Named<Tensor> p, Named<Tensor> in) {
    Tensor nothing = in.get("v").times(0);
    return new Step.Result(
        Named.none(), sweep.start(p, nothing, nothing, Bernoulli.known(in.get("v"))));
  }

  private Step.Result startFilling(Named<Tensor> p, Named<Tensor> in) {
    Tensor known = Bernoulli.known(in.get("v"));
    return new Step.Result(Named.none(), sweep.start(p, in.get("v"), known, known.complement()));
  }

  private Step.Result surpriseOfOneColumn(Named<Tensor> p, Named<Tensor> in) {
    Tensor v = in.get("v");
    Tensor here = Tensor.oneHot(in.get("column"), v.extent(1), v.type());
    Tensor logits = logits(p, v, Bernoulli.known(v).times(here.complement()));
    return Step.Result.of("surprise", Bernoulli.surprise(logits, v).times(here).sum(1));
  }

  private Tensor logits(Named<Tensor> p, Tensor v, Tensor m) {
    return ShapeCheck.require(
        "Orderless.logits", network.logits(p, v, m), v.shape(), List.of(v, m));
  }
}
