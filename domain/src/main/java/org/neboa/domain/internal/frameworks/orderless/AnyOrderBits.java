package org.neboa.domain.internal.frameworks.orderless;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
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
import org.neboa.domain.Sweep;
import org.neboa.domain.internal.frameworks.neural.BitSampler;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;
import org.neboa.domain.internal.rows.ShapeCheck;

/** Scores and draws bits by sweeping a family's orderless network along an ordering. */
public final class AnyOrderBits implements CellNetwork.AnyOrder {
  private final Orderless network;
  private final OrderlessSweep sweep;
  private final BitSampler sampler;
  private final Step startScoring = this::startScoring;
  private final RowStep guess =
      RowStep.of((p, v) -> Bernoulli.guess(v, logits(p, v, Bernoulli.known(v)).sigmoid()));
  private final Step surprise = this::surpriseOfOneColumn;

  public AnyOrderBits(Orderless network) {
    this.network = network;
    this.sweep = new OrderlessSweep(network);
    this.sampler = new BitSampler(sweep, Optional.of(this::startFilling));
  }

  @Override
  public Tensor logMasses(Named<Tensor> p, Tensor v, Tensor m, Optional<Objective.Batch> training) {
    if (training.isEmpty()) {
      return Bernoulli.logMass(logits(p, v, m), v);
    }
    Tensor logMass = network.trainingLogMass(p, v, m, training.get().done());
    return ShapeCheck.perCell("Orderless.trainingLogMass", logMass, v);
  }

  @Override
  public double[] logDensities(
      Named<Array> p, Table rows, int[] order, Engine engine, Progress.Task task) {

    Function<Batches.Batch, Array> logMass =
        batch ->
            sampler.carriedOut(
                OrderlessSweep.LOG_MASS, p, startScoring, batch.rows(), order, engine);
    return batches(p, rows, engine).scoredOn(engine).collect(task, logMass);
  }

  @Override
  public Array surprises(Named<Array> p, Table rows, Engine engine) {
    int width = rows.width();
    return batches(p, rows, engine)
        .matrix(
            batch -> {
              List<Array> columns = new ArrayList<>();
              for (int i = 0; i < width; i++) {
                Named<Array> inputs = Named.of("v", batch.rows()).with("column", Array.indices(i));
                columns.add(engine.run(p, surprise, inputs).get("surprise"));
              }
              return Vectors.matrix(batch.size(), width, (r, i) -> columns.get(i).get(r));
            });
  }

  @Override
  public Table draw(Named<Array> p, Table rows, int[] order, Randomness randomness, Engine engine) {
    return sampler.draw(p, batches(p, rows, engine), order, randomness, engine);
  }

  @Override
  public Table guess(Named<Array> p, Table rows, Engine engine) {
    return batches(p, rows, engine).fill(guess.with(p, engine));
  }

  /** The network starts from zeros, not from the row, so it cannot read a cell before its turn. */
  private Step.Result startScoring(Named<Tensor> p, Named<Tensor> in) {
    Tensor nothing = in.get("rows").times(0);
    return BitSampler.starting(sweep.start(p, nothing, nothing, Bernoulli.known(in.get("rows"))));
  }

  private Step.Result startFilling(Named<Tensor> p, Named<Tensor> in) {
    Tensor known = Bernoulli.known(in.get("rows"));
    return BitSampler.starting(sweep.start(p, in.get("rows"), known, known.complement()));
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

  /** Visits the columns in one ordering, observing the open cells and summing their log-masses. */
  private record OrderlessSweep(Orderless network) implements Sweep {
    static final String LOG_MASS = "log-mass";

    private static final String OPEN = "open";
    private static final String OBSERVED = "observed/";

    /** The cells of {@code v} in {@code m} start observed; those in {@code open} are to come. */
    Named<Tensor> start(Named<Tensor> parameters, Tensor v, Tensor m, Tensor open) {
      Named<Tensor> observed = network.observe(parameters, v, m).prefixed(OBSERVED);
      Tensor zeros = Tensor.filled(FLOAT64, Shape.of(v.extent(0), 1), 0);
      return observed.with(OPEN, open.transpose()).with(LOG_MASS, zeros);
    }

    @Override
    public Named<Tensor> start(Named<Tensor> parameters, int rows, int columns) {
      Tensor nothing = Tensor.filled(parameters.values().get(0).type(), Shape.of(rows, columns), 0);
      return start(parameters, nothing, nothing, nothing.complement());
    }

    @Override
    public Drawn next(Named<Tensor> parameters, Named<Tensor> start, Tensor positions, Tensor u) {
      Orderless.Block block = network.block(parameters, positions);
      Tensor open = start.get(OPEN).gather(positions).transpose();
      Shape column = Shape.of(u.extent(0), 1);
      List<Tensor> logits = new ArrayList<>();
      Drawn drawn =
          new Recurrence() {
            @Override
            public Tensor logit(Named<Tensor> observed, int k) {
              Tensor logit = block.logit(observed, k);
              logits.add(ShapeCheck.require("Block.logit", logit, column, observed.values()));
              return logits.get(k);
            }

            @Override
            public Named<Tensor> advance(Named<Tensor> observed, int k, Tensor bit) {
              return block.reveal(observed, k, bit, open.slice(1, k, k + 1));
            }
          }.unroll(start.under(OBSERVED), u);
      Tensor terms = Bernoulli.logMass(Tensor.concat(1, logits), drawn.bits()).times(open);
      Tensor logMass = start.get(LOG_MASS).plus(terms.cast(FLOAT64).sum(1).reshape(column));
      Named<Tensor> carried = start.with(drawn.carried().prefixed(OBSERVED));
      return new Drawn(drawn.bits(), carried.with(LOG_MASS, logMass));
    }
  }
}
