package org.neboa.domain.internal.families.mixture;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.neboa.api.Kind;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;
import org.neboa.domain.internal.training.FitRows;

/** A Bernoulli mixture. A blank drops out of its component's product, so every answer is exact. */
record MixtureModel(Snapshot snapshot, Named<Array> weights)
    implements TakesAnyBlanks, LatentFeatures {
  /** Stands for log 0, which a product with a 0 bit would turn into NaN. */
  private static final double IMPOSSIBLE = -1e30;

  private static final RowStep LOG_DENSITY = RowStep.of((p, v) -> logJoint(p, v).logSumExp(1));
  private static final RowStep FEATURES = RowStep.of(MixtureModel::responsibilities);
  private static final RowStep GUESS =
      RowStep.of((p, v) -> Bernoulli.guess(v, responsibilities(p, v).matmul(p.get("means"))));
  private static final RowStep DRAW = RowStep.drawing(MixtureModel::draw);

  MixtureModel(Snapshot snapshot) {
    this(snapshot, logs(snapshot.arrays()).with("means", snapshot.arrays().get("means")));
  }

  private static Named<Array> logs(Named<Array> parameters) {
    DoubleUnaryOperator log = x -> Math.max(IMPOSSIBLE, Math.log(x));
    Array means = parameters.get("means");
    return Named.of("on", Vectors.map(means, log))
        .with("off", Vectors.map(means, x -> Math.max(IMPOSSIBLE, Math.log1p(-x))))
        .with("prior", Vectors.map(parameters.get("weights"), log));
  }

  /** {@code log f(the known cells, k)} for each row and component. */
  private static Tensor logJoint(Named<Tensor> logs, Tensor v) {
    Tensor known = Bernoulli.known(v);
    Tensor ones = v.times(known);
    return ones.matmul(logs.get("on"), false, true)
        .plus(known.minus(ones).matmul(logs.get("off"), false, true))
        .plus(logs.get("prior"));
  }

  @Override
  public Scores score(Table rows, Engine engine) {
    double[] logs =
        batches(rows, engine).scoredOn(engine).collect(LOG_DENSITY.with(weights, engine));
    Arrays.setAll(logs, r -> logs[r] < IMPOSSIBLE / 2 ? Double.NEGATIVE_INFINITY : logs[r]);
    return new Scores(logs, Kind.EXACT);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return batches(rows, engine).fill(DRAW.with(weights, seed, engine));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return batches(rows, engine).fill(GUESS.with(weights, engine));
  }

  @Override
  public Array features(Table rows, Engine engine) {
    return batches(rows, engine).matrix(FEATURES.with(weights, engine));
  }

  @Override
  public Array filters(Engine engine) {
    return snapshot.arrays().get("means");
  }

  private static Tensor responsibilities(Named<Tensor> logs, Tensor v) {
    return logJoint(logs, v).softmax(1);
  }

  private static Tensor draw(Named<Tensor> p, Tensor v, Draws draws) {
    Tensor component = draws.categorical(logJoint(p, v), 1);
    return Bernoulli.fill(
        v, p.get("means").gather(component).greaterThan(draws.uniform(v.type(), v.shape())));
  }

  private Batches batches(Table rows, Engine engine) {
    return Batches.of(rows.alignedTo(schema()), Batches.bits(engine.precision(FLOAT64)));
  }

  /** The E-step of a Bernoulli mixture: sums of responsibilities, gathered inside the backend. */
  static final class ExpectedCounts implements AutoCloseable {
    private static final String LOGS = "logs/";
    private static final String SUMS = "sums/";

    private final FitRows rows;
    private final boolean complete;
    private final DType type;
    private final Session session;
    private final Step reset =
        (state, in) ->
            new Step.Result(
                in.prefixed(LOGS).with(state.under(SUMS).map(sum -> sum.times(0)).prefixed(SUMS)),
                Named.none());
    private final Step add = this::add;
    private final Step read = (state, in) -> new Step.Result(Named.none(), state.under(SUMS));

    /** The faster path for complete rows needs {@code smoothed} means, strictly inside (0, 1). */
    ExpectedCounts(Table rows, int components, boolean smoothed, Engine engine) {

      this.complete = smoothed && !rows.hasBlanks();
      this.type = engine.precision(FLOAT64);
      this.rows = FitRows.of("v", rows, Batches.bits(type), engine);
      Shape cells = Shape.of(components, rows.width());
      Named<Shape> logs =
          Named.of("on", cells).with("off", cells).with("prior", Shape.of(components));
      Named<Shape> sums =
          Named.of("ones", cells)
              .with("known", complete ? cells.with(1, 1) : cells)
              .with("mass", Shape.of(components))
              .with("log-likelihood", Shape.SCALAR);
      Named<Array> state = logs.map(shape -> Array.zeros(type, shape)).prefixed(LOGS);
      session =
          engine.open(
              state
                  .with(this.rows.state())
                  .with(sums.map(own -> Array.zeros(FLOAT64, own)).prefixed(SUMS)));
    }

    /** Each component's {@code mass}, and its {@code ones} and {@code known} cells by column. */
    Named<Array> under(Named<Array> parameters) {
      session.run(reset, logs(parameters).map(array -> array.cast(type)));
      rows.batches().stream()
          .forEach(
              batch -> {
                Array real = Array.vector(Vectors.of(batch.size(), r -> r < batch.count() ? 1 : 0));
                session.run(add, rows.inputs(batch).with("real", real.cast(type)));
              });
      return session.run(read, Named.none());
    }

    @Override
    public void close() {
      session.close();
    }

    private Step.Result add(Named<Tensor> state, Named<Tensor> in) {
      Named<Tensor> logs = state.under(LOGS);
      Tensor v = rows.rows(state, in);
      int n = v.extent(0);
      // Complete rows need one product in place of two, here and in the sums.
      Tensor joint =
          complete
              ? v.matmul(logs.get("on").minus(logs.get("off")), false, true)
                  .plus(logs.get("off").sum(1).plus(logs.get("prior")))
              : logJoint(logs, v);
      Tensor known = complete ? Tensor.filled(type, Shape.of(n, 1), 1) : Bernoulli.known(v);
      Tensor logDensity = joint.logSumExp(1);
      // Without the floor, responsibilities go subnormal and slow the products down.
      Tensor logR = joint.minus(logDensity.reshape(n, 1)).maximum(joint.scalar(-60));
      Tensor r = logR.exp().times(in.get("real").reshape(n, 1));
      Named<Tensor> terms =
          Named.of("ones", r.matmul(complete ? v : v.times(known), true, false))
              .with("known", r.matmul(known, true, false))
              .with("mass", r.sum(0))
              .with("log-likelihood", logDensity.times(in.get("real")).cast(FLOAT64).sum());
      Named<Tensor> sums =
          terms.prefixed(SUMS).mapNamed((name, term) -> state.get(name).plus(term.cast(FLOAT64)));
      return new Step.Result(sums, Named.none());
    }
  }
}
