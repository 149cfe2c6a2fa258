package org.neboa.domain.internal.families.convnade;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Carry;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Sweep;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowStep;
import org.neboa.domain.nn.Cells;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.ColumnDistributions;

/**
 * Pixels of several grey levels, each a mixture of rounded logistics as in PixelCNN++ (Salimans et
 * al. 2017). All share one scale, so that a convolution means the same everywhere.
 */
final class GreyPixels implements CellNetwork.FixedOrder {
  /** The most pixels that one step draws. */
  private static final int LONGEST_BLOCK = 8;

  /** A batch's mixtures are in float64, and take much room. */
  private static final int MOST_SCORED = 64;

  private final ConvConditionals network;
  private final ColumnDistribution distribution;
  private final RowStep logDensity = RowStep.of((p, rows) -> ofKnown(p, rows, false).sum(1));
  private final RowStep surprise = RowStep.of((p, rows) -> ofKnown(p, rows, true));
  private final Step start = this::start;
  private final Step next = this::next;

  GreyPixels(ConvConditionals network) {
    this.network = network;
    this.distribution = ColumnDistributions.roundedLogisticMixture(network.outputs() / 3);
  }

  /** Components start alike, spread evenly over the levels. */
  static Parameter biases(int pixels, int outputs) {
    double[] levels = Vectors.of(100, i -> (i - 49.5) / 25);
    double[] one = ColumnDistributions.roundedLogisticMixture(outputs / 3).start(levels);
    return new Parameter(
        "b",
        Shape.of(pixels, outputs),
        (train, random) -> Vectors.of(pixels * outputs, i -> one[i % outputs]));
  }

  @Override
  public Tensor predictions(Named<Tensor> p, Tensor rows) {
    return network.logits(p, rows, Optional.empty()).sum(2);
  }

  @Override
  public Tensor logMasses(
      Named<Tensor> p, Tensor rows, Tensor observed, Optional<Objective.Batch> training) {
    return distribution
        .logMass(outputs(p, rows, training.map(Objective.Batch::draws)), cells(rows))
        .reshape(rows.shape());
  }

  @Override
  public double[] logDensities(
      Named<Array> p, Table rows, int[] order, Engine engine, Progress.Task task) {
    return batches(p, rows, engine)
        .on(engine)
        .atMost(MOST_SCORED)
        .collect(logDensity.with(p, engine));
  }

  @Override
  public Array surprises(Named<Array> p, Table rows, Engine engine) {
    return batches(p, rows, engine).on(engine).atMost(MOST_SCORED).matrix(surprise.with(p, engine));
  }

  @Override
  public Table draw(Named<Array> p, Table rows, int[] order, Randomness randomness, Engine engine) {
    return batches(p, rows, engine)
        .on(engine)
        .fill(batch -> draw(p, batch.rows(), randomness.branch(batch.index()), engine));
  }

  private Array draw(Named<Array> p, Array rows, Randomness randomness, Engine engine) {
    int n = rows.shape().extent(0);
    int D = rows.shape().extent(1);
    int block =
        IntStream.rangeClosed(1, LONGEST_BLOCK).filter(size -> D % size == 0).max().orElseThrow();
    Function<Carry, Array> work =
        carry -> {
          List<Array> blocks = new ArrayList<>();
          for (int first = 0; first < D; first += block) {
            Array positions = Array.indices(IntStream.range(first, first + block).toArray());
            Named<Array> inputs =
                Named.of("positions", positions).with("seed", randomness.branch(first).seed());
            blocks.add(carry.run(next, inputs).get("pixels"));
          }
          return Vectors.matrix(n, D, (r, i) -> blocks.get(i / block).get(r * block + i % block));
        };
    return engine.carrying(p, true, start, Named.of("rows", rows), work);
  }

  private Step.Result start(Named<Tensor> p, Named<Tensor> in) {
    Tensor rows = in.get("rows");
    Named<Tensor> carried = network.sweep().start(p, rows.extent(0), rows.extent(1));
    return new Step.Result(carried.with("given", rows.transpose()), Named.none());
  }

  private Step.Result next(Named<Tensor> p, Named<Tensor> in) {
    Draws draws = new Draws(in.get("seed"));
    Tensor given = in.get("given").gather(in.get("positions"));
    BiFunction<Tensor, Integer, Tensor> pixel =
        (out, k) -> {
          Tensor own = given.slice(0, k, k + 1).reshape(out.extent(0), 1);
          Tensor drawn =
              distribution
                  .draw(out.transpose().cast(DType.FLOAT64), cells(own), draws)
                  .plus(centre());
          return Bernoulli.fill(own, drawn.cast(own.type()).reshape(own.shape()));
        };
    Sweep.Drawn drawn = network.sweep().next(p, in, in.get("positions"), pixel);
    return new Step.Result(drawn.carried(), Named.of("pixels", drawn.bits()));
  }

  /** In float64, so that the far tails keep their digits. */
  private Tensor ofKnown(Named<Tensor> p, Tensor rows, boolean asSurprise) {
    Tensor out = outputs(p, rows, Optional.empty()).cast(DType.FLOAT64);
    Tensor logMass = distribution.logMass(out, cells(rows));
    Tensor nats =
        asSurprise ? distribution.logPeak(out, cells(rows)).minus(logMass).relu() : logMass;
    return nats.reshape(rows.shape()).times(Bernoulli.known(rows).cast(DType.FLOAT64));
  }

  private Tensor outputs(Named<Tensor> p, Tensor rows, Optional<Draws> training) {
    return network
        .logits(p, rows, training)
        .reshape(rows.shape().size(), network.outputs())
        .transpose();
  }

  private Cells cells(Tensor rows) {
    Tensor x =
        rows.times(Bernoulli.known(rows))
            .cast(DType.FLOAT64)
            .reshape(rows.shape().size())
            .plus(-centre());
    double top = network.levels() - 1;
    return new Cells(x, x.scalar(top / 4), x.scalar(-centre()), x.scalar(top - centre()));
  }

  private double centre() {
    return Math.floorDiv(network.levels(), 2);
  }
}
