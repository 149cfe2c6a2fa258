package org.neboa.domain.internal.families.mixture;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.neboa.api.Kind;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.rows.Batches;

/**
 * A Bernoulli mixture. A blank cell drops out of its component's product, so every answer is exact.
 */
final class MixtureModel implements TakesAnyBlanks, LatentFeatures {
  /** Stands for log 0, which a product with a 0 bit would turn into NaN. */
  private static final double IMPOSSIBLE = -1e30;

  private final Snapshot snapshot;
  private final Named<Array> weights;
  private final Step logDensity = (p, in) -> result(logJoint(p, in.get("v")).logSumExp(1));
  private final Step features = (p, in) -> result(responsibilities(p, in.get("v")));
  private final Step guess =
      (p, in) ->
          result(
              Bernoulli.guess(
                  in.get("v"), responsibilities(p, in.get("v")).matmul(p.get("means"))));
  private final Step draw = MixtureModel::draw;

  MixtureModel(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.weights = logs(snapshot.arrays()).with("means", snapshot.arrays().get("means"));
  }

  static Named<Array> logs(Named<Array> parameters) {
    BiFunction<String, DoubleUnaryOperator, Array> of =
        (name, log) ->
            Array.of(
                parameters.get(name).shape(),
                Arrays.stream(parameters.get(name).toDoubles())
                    .map(x -> Math.max(IMPOSSIBLE, log.applyAsDouble(x)))
                    .toArray());
    return Named.of("on", of.apply("means", Math::log))
        .with("off", of.apply("means", x -> Math.log1p(-x)))
        .with("prior", of.apply("weights", Math::log));
  }

  /** {@code log f(the known cells, k)} for each row and component. */
  static Tensor logJoint(Named<Tensor> logs, Tensor v) {
    Tensor known = Bernoulli.known(v);
    Tensor ones = v.times(known);
    return ones.matmul(logs.get("on"), false, true)
        .plus(known.minus(ones).matmul(logs.get("off"), false, true))
        .plus(logs.get("prior"));
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Scores score(Table rows, Engine engine) {
    double[] logDensities =
        Batches.collect(
            rows.alignedTo(schema()),
            Batches.bits(engine.precision(FLOAT64)),
            runner(logDensity, 0, engine));
    return new Scores(
        Arrays.stream(logDensities)
            .map(x -> x < IMPOSSIBLE / 2 ? Double.NEGATIVE_INFINITY : x)
            .toArray(),
        Kind.EXACT);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return Batches.fill(
        rows.alignedTo(schema()),
        Batches.bits(engine.precision(FLOAT64)),
        runner(draw, seed, engine));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return Batches.fill(
        rows.alignedTo(schema()),
        Batches.bits(engine.precision(FLOAT64)),
        runner(guess, seed, engine));
  }

  @Override
  public Array features(Table rows, Engine engine) {
    return Batches.matrix(
        rows.alignedTo(schema()),
        Batches.bits(engine.precision(FLOAT64)),
        runner(features, 0, engine));
  }

  @Override
  public Array filters(Engine engine) {
    return snapshot.arrays().get("means");
  }

  private static Tensor responsibilities(Named<Tensor> logs, Tensor v) {
    Tensor joint = logJoint(logs, v);
    return joint.softmax(1);
  }

  private static Step.Result draw(Named<Tensor> p, Named<Tensor> in) {
    Tensor v = in.get("v");
    Draws draws = new Draws(in.get("seed"));
    Tensor component = draws.categorical(logJoint(p, v), 1);
    return result(
        Bernoulli.fill(
            v, p.get("means").gather(component).greaterThan(draws.uniform(v.type(), v.shape()))));
  }

  private static Step.Result result(Tensor tensor) {
    return Step.Result.of("result", tensor);
  }

  private Function<Batches.Batch, Array> runner(Step step, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    return batch ->
        engine
            .run(
                weights,
                step,
                Named.of("v", batch.rows()).with("seed", randomness.branch(batch.index()).seed()))
            .get("result");
  }
}
