package org.neboa.domain.internal.frameworks.latent;

import java.util.Optional;
import java.util.function.Function;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Carry;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Distribution;
import org.neboa.domain.Draws;
import org.neboa.domain.LatentVariables;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.inference.chains.ImportanceScores;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;

/**
 * Scores by importance sampling, and fills by Metropolis-within-Gibbs (Mattei and Frellsen 2018):
 * the proposal offers a z for the row as it is now filled, and the decoder fills it again.
 */
public final class LatentModel extends TrainedModel implements TakesAnyBlanks, LatentFeatures {
  public static final Setting<Integer> BURN_IN =
      ChainStatistics.BURN_IN.byDefault(100).adjustable();

  private static final int DRAWS_PER_GUESS = 15;

  private final WeightedBound bound;
  private final LatentVariables model;
  private final ImportanceScores scores;
  private final RowStep ancestral = RowStep.drawing(this::ancestral);
  private final RowStep features = RowStep.of((p, rows) -> proposal(p, rows).mean());
  private final Step start = this::start;
  private final Step move = this::move;
  private final Step filters = this::filters;

  public LatentModel(Snapshot snapshot, WeightedBound bound) {
    super(snapshot, bound.model().parameters(), bound.coding().toArrays());
    this.bound = bound;
    this.model = bound.model();
    this.scores =
        new ImportanceScores(this::logWeights, snapshot.settings().get(ImportanceScores.SAMPLES));
  }

  @Override
  public Objective objective() {
    return bound;
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    return bound
        .coding()
        .decode(scores.of(rows, encoder(engine), parameters(), engine), rows, type(engine));
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    return filled(Table.blank(schema(), count), engine, ancestral.with(parameters(), seed, engine));
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    return filled(
        rows.alignedTo(schema()),
        engine,
        batch -> chain(batch.rows(), randomness.branch(batch.index()), engine));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return Guesses.byDrawing(this, rows, DRAWS_PER_GUESS, seed, engine);
  }

  @Override
  public Array features(Table rows, Engine engine) {
    return Batches.of(rows.alignedTo(schema()), encoder(engine))
        .matrix(features.with(parameters(), engine));
  }

  @Override
  public Array filters(Engine engine) {
    return engine.run(parameters(), filters, Named.none()).get("result");
  }

  /** How the cells' means move when one latent variable goes from 1 below its mean to 1 above. */
  private Step.Result filters(Named<Tensor> p, Named<Tensor> in) {
    Tensor mean = model.prior(p).mean();
    int size = mean.extent(1);
    Tensor each =
        Tensor.oneHot(Tensor.constant(Array.indices(Vectors.range(size))), size, mean.type());
    return Step.Result.of(
        "result",
        model.decoder(p, mean.plus(each)).mean().minus(model.decoder(p, mean.minus(each)).mean()));
  }

  private Table filled(Table rows, Engine engine, Function<Batches.Batch, Array> work) {
    return bound.coding().decode(Batches.of(rows, encoder(engine)).on(engine).fill(work), rows);
  }

  /**
   * A chain that starts far off would refuse every offer, so in its first half it takes them all.
   */
  private Array chain(Array rows, Randomness randomness, Engine engine) {
    int moves = snapshot().settings().get(BURN_IN);
    Function<Carry, Array> work =
        carry -> {
          for (int done = 0; done < moves; done++) {
            Array isFree = Array.scalar(rows.type(), 2 * done < moves ? 1 : 0);
            carry.run(move, Named.of("free", isFree).with("seed", randomness.branch(done).seed()));
          }
          return carry.get("x");
        };
    Named<Array> inputs = Named.of("rows", rows).with("seed", randomness.branch("start").seed());
    return engine.carrying(parameters(), false, start, inputs, work);
  }

  private Step.Result start(Named<Tensor> p, Named<Tensor> in) {
    Draws draws = new Draws(in.get("seed"));
    Tensor z = proposal(p, in.get("rows")).draw(draws, 1);
    return new Step.Result(
        refilled(p, in.get("rows"), z, draws).with("rows", in.get("rows")), Named.none());
  }

  private Step.Result move(Named<Tensor> p, Named<Tensor> in) {
    Draws draws = new Draws(in.get("seed"));
    Tensor x = in.get("x");
    Distribution q = proposal(p, x);
    Tensor offered = q.draw(draws, 1);
    Tensor gain = bound.logWeights(p, x, q, offered).minus(bound.logWeights(p, x, q, in.get("z")));
    Tensor takes = draws.accepts(gain).maximum(in.get("free")).reshape(1, x.extent(0), 1);
    return new Step.Result(
        refilled(p, in.get("rows"), takes.select(offered, in.get("z")), draws), Named.none());
  }

  private Named<Tensor> refilled(Named<Tensor> p, Tensor rows, Tensor z, Draws draws) {
    Tensor drawn = bound.decoder(p, z).draw(draws, 1).reshape(rows.shape());
    return Named.of("z", z).with("x", bound.isBlank(rows).select(drawn, rows));
  }

  private Tensor ancestral(Named<Tensor> p, Tensor rows, Draws draws) {
    return bound
        .decoder(p, model.prior(p).draw(draws, rows.extent(0)))
        .draw(draws, 1)
        .reshape(rows.shape());
  }

  private Tensor logWeights(Named<Tensor> p, Tensor row, Draws draws, int count) {
    Distribution q = proposal(p, row);
    return bound.logWeights(p, row, q, q.draw(draws, count));
  }

  private Distribution proposal(Named<Tensor> p, Tensor rows) {
    return model.proposal(p, bound.cells(rows), Optional.empty());
  }

  private Batches.Encoder encoder(Engine engine) {
    return (rows, indices) -> bound.encode(rows, indices, type(engine));
  }

  private DType type(Engine engine) {
    return Parameter.precision(parameters(), engine);
  }
}
