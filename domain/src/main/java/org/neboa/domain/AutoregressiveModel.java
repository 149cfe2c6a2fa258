package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.neboa.api.Autoregressive;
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
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.Batches;
import org.neboa.domain.internal.Guesses;

/**
 * {@code log f(v) = sum_i log P(v_i | v_1..v_(i-1))}, exactly, for any conditionals. Blanks that
 * come last in the order sum out to 1 and can be drawn; no others can.
 */
final class AutoregressiveModel implements Autoregressive, Imputer, Differentiable {
  private static final int DRAWS_PER_GUESS = 63;

  private final Snapshot snapshot;
  private final Conditionals conditionals;
  private final Named<Array> parameters;
  private final int[] order;
  private final int[] positionOf;
  private final AncestralSampler sampler;
  private final Step logDensity = this::logDensity;
  private final Step probability = this::probability;

  AutoregressiveModel(
      Snapshot snapshot, Conditionals conditionals, Named<Array> parameters, int[] order) {
    this.snapshot = snapshot;
    this.conditionals = conditionals;
    this.parameters = parameters;
    this.order = order;
    this.positionOf = new int[order.length];
    for (int position = 0; position < order.length; position++) {
      positionOf[order[position]] = position;
    }
    this.sampler = new AncestralSampler(conditionals.sweep(), parameters);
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
    return new Scores(
        Batches.collect(
            inOrder(rows, BlanksException.Task.SCORE),
            type(engine),
            batch -> run(logDensity, batch, engine)),
        Kind.EXACT);
  }

  @Override
  public Array probabilities(Table rows, Engine engine) {
    BlanksException.refuseAny(rows, BlanksException.Task.SCORE, "conditionals need complete rows");
    return Batches.matrix(
        inOrder(rows, BlanksException.Task.SCORE),
        type(engine),
        batch -> run(probability, batch, engine));
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    return draw(Table.blank(schema(), count), seed, engine);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    int[] positions = IntStream.range(0, order.length).toArray();
    return Batches.map(
            inOrder(rows, BlanksException.Task.FILL),
            type(engine),
            batch ->
                sampler
                    .walk(
                        sampler.start(batch.rows(), engine),
                        batch.rows(),
                        positions,
                        randomness.branch(batch.index()),
                        engine)
                    .bits())
        .selectColumns(positionOf);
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
    Tensor byPosition = conditionals.logits(weights, inputs.get("v")).sigmoid();
    return Step.Result.of(
        "result", byPosition.transpose().gather(inputs.get("positions")).transpose());
  }

  private Array run(Step step, Batches.Batch batch, Engine engine) {
    return engine
        .run(
            parameters,
            step,
            Named.of("v", batch.rows()).with("positions", Array.indices(positionOf)))
        .get("result");
  }

  private Table inOrder(Table rows, BlanksException.Task task) {
    Table ordered = rows.alignedTo(schema()).selectColumns(order);
    for (int row : ordered.rowsWithBlanks().toArray()) {
      int first = ordered.firstBlank(row).orElseThrow();
      if (!Arrays.stream(ordered.row(row), first, order.length).allMatch(Double::isNaN)) {
        throw new BlanksException(
            task,
            row,
            ordered.schema().columns().get(first),
            snapshot.family() + " takes blanks only after every known cell in its order");
      }
    }
    return ordered;
  }

  private DType type(Engine engine) {
    return Parameter.precision(parameters, engine);
  }
}
