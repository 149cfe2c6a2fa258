package org.neboa.domain.internal.frameworks.autoregressive;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.stream.IntStream;
import org.neboa.api.Autoregressive;
import org.neboa.api.BitProbabilities;
import org.neboa.api.BlanksException;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Differentiable;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.neural.BitSampler;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.Guesses;

/**
 * {@code log f(v) = sum_i log P(v_i | v_1..v_(i-1))}, exactly, for any conditionals. Blanks that
 * come last in the order sum out to 1 and can be drawn; no others can.
 */
public final class AutoregressiveModel
    implements Autoregressive, BitProbabilities, Imputer, Differentiable {
  private static final int DRAWS_PER_GUESS = 63;

  private final Snapshot snapshot;
  private final Conditionals conditionals;
  private final Named<Array> parameters;
  private final int[] order;

  private final BitSampler sampler;
  private final Step logDensity = this::logDensity;
  private final Step probability = this::probability;
  private final Step surprise = this::surprise;

  public AutoregressiveModel(
      Snapshot snapshot, Conditionals conditionals, Named<Array> parameters, int[] order) {
    this.snapshot = snapshot;
    this.conditionals = conditionals;
    this.parameters = parameters;
    this.order = order;
    this.sampler = new BitSampler(conditionals.sweep(), parameters);
  }

  @Override
  public Objective objective() {
    return new AutoregressiveLoss(conditionals);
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
    return new Scores(
        Batches.collect(
            inOrder(rows, BlanksException.Task.SCORE),
            Batches.bits(type(engine)),
            batch -> run(logDensity, batch, engine)),
        Kind.EXACT);
  }

  @Override
  public Array probabilities(Table rows, Engine engine) {
    BlanksException.refuseAny(rows, BlanksException.Task.SCORE, "conditionals need complete rows");
    return ofEachCell(probability, rows, engine);
  }

  @Override
  public Array surprises(Table rows, Engine engine) {
    return ofEachCell(surprise, rows, engine);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    return draw(Table.blank(schema(), count), seed, engine);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    int[] positions = IntStream.range(0, order.length).toArray();
    return Batches.fill(
            inOrder(rows, BlanksException.Task.FILL),
            Batches.bits(type(engine)),
            batch ->
                sampler
                    .walk(
                        sampler.start(batch.rows(), engine),
                        batch.rows(),
                        positions,
                        randomness.branch(batch.index()),
                        engine)
                    .bits())
        .selectColumns(Ordering.positions(order));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return Guesses.byDrawing(this, rows, DRAWS_PER_GUESS, seed, engine);
  }

  private Step.Result logDensity(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor known = Bernoulli.known(inputs.get("v"));
    Tensor v = inputs.get("v").times(known);
    return Step.Result.of(
        "result",
        Bernoulli.logMass(conditionals.logits(weights, v), v).times(known).cast(FLOAT64).sum(1));
  }

  private Step.Result probability(Named<Tensor> weights, Named<Tensor> inputs) {
    return Step.Result.of("result", conditionals.logits(weights, inputs.get("v")).sigmoid());
  }

  private Step.Result surprise(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor v = inputs.get("v");
    return Step.Result.of(
        "result", Bernoulli.surprise(conditionals.logits(weights, v.times(Bernoulli.known(v))), v));
  }

  private Array ofEachCell(Step step, Table rows, Engine engine) {
    return Ordering.byColumn(
        Batches.matrix(
            inOrder(rows, BlanksException.Task.SCORE),
            Batches.bits(type(engine)),
            batch -> run(step, batch, engine)),
        order);
  }

  private Array run(Step step, Batches.Batch batch, Engine engine) {
    return engine.run(parameters, step, Named.of("v", batch.rows())).get("result");
  }

  private Table inOrder(Table rows, BlanksException.Task task) {
    return Ordering.arranged(rows, snapshot, order, task);
  }

  private DType type(Engine engine) {
    return Parameter.precision(parameters, engine);
  }
}
