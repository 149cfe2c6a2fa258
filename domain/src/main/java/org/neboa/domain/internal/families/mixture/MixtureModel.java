package org.neboa.domain.internal.families.mixture;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import org.neboa.api.Kind;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.math.Matrices;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;

/**
 * A Bernoulli mixture. A blank cell drops out of its component's product, so every answer is exact.
 */
final class MixtureModel implements TakesAnyBlanks, LatentFeatures {
  /** Stands for log 0, which a product with a 0 bit would turn into NaN. */
  private static final double IMPOSSIBLE = -1e30;

  private final Snapshot snapshot;
  private final Named<Array> weights;
  private final RowStep logDensity = RowStep.of((p, v) -> logJoint(p, v).logSumExp(1));
  private final RowStep features = RowStep.of(MixtureModel::responsibilities);
  private final RowStep guess =
      RowStep.of((p, v) -> Bernoulli.guess(v, responsibilities(p, v).matmul(p.get("means"))));
  private final RowStep draw = RowStep.drawing(MixtureModel::draw);

  MixtureModel(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.weights = logs(snapshot.arrays()).with("means", snapshot.arrays().get("means"));
  }

  static Named<Array> logs(Named<Array> parameters) {
    BiFunction<String, DoubleUnaryOperator, Array> of =
        (name, log) ->
            Matrices.map(parameters.get(name), x -> Math.max(IMPOSSIBLE, log.applyAsDouble(x)));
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
    double[] logs =
        Batches.collect(rows.alignedTo(schema()), bits(engine), logDensity.with(weights, engine));
    Arrays.setAll(logs, r -> logs[r] < IMPOSSIBLE / 2 ? Double.NEGATIVE_INFINITY : logs[r]);
    return new Scores(logs, Kind.EXACT);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return Batches.fill(rows.alignedTo(schema()), bits(engine), draw.with(weights, seed, engine));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return Batches.fill(rows.alignedTo(schema()), bits(engine), guess.with(weights, engine));
  }

  @Override
  public Array features(Table rows, Engine engine) {
    return Batches.matrix(rows.alignedTo(schema()), bits(engine), features.with(weights, engine));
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

  private static Batches.Encoder bits(Engine engine) {
    return Batches.bits(engine.precision(FLOAT64));
  }
}
