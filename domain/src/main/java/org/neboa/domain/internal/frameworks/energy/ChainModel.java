package org.neboa.domain.internal.frameworks.energy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Annealed;
import org.neboa.api.BlanksException;
import org.neboa.api.Figure;
import org.neboa.api.Imputer;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.codecs.RealCoding;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.inference.chains.SavedLogZ;
import org.neboa.domain.internal.inference.chains.TemperedChains;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;

/** An energy model, as far as Markov chains answer for it: its log Z, its samples and its fills. */
public abstract class ChainModel extends TrainedModel implements Imputer, Annealed, LatentFeatures {
  private static final int DRAWS_PER_GUESS = 15;

  final RealCoding coding;

  /** The parameters, and any bases that its chains anneal from. */
  final Named<Array> weights;

  final GibbsSampler sampler;
  private final Step filters = (p, in) -> Step.Result.of("result", filters(p));

  /** Null for a model that was built from given parameters, until its first use. */
  private @Nullable Figure logZ;

  /** A model that was built from given parameters may lack log Z, and the bases of its chains. */
  ChainModel(
      Snapshot snapshot,
      List<Parameter> declared,
      Units visibles,
      Named<Shape> bases,
      boolean isSummed) {
    super(
        snapshot,
        declared,
        RealCoding.restore(snapshot)
            .toArrays()
            .with(
                bases
                    .with(SavedLogZ.ARRAY, Shape.of(2))
                    .only(snapshot.arrays()::has)
                    .mapNamed(snapshot::array)));
    this.coding = RealCoding.restore(snapshot);
    this.weights = parameters().with(snapshot().arrays().only(bases::has));
    this.sampler =
        new GibbsSampler(
            this::chains, visibles, snapshot.schema().width(), weights, snapshot.settings());
    this.logZ = SavedLogZ.restore(snapshot, error -> isSummed).orElse(null);
  }

  /** As {@link GibbsSampler.Chains#open}. */
  abstract TemperedChains chains(Array start, Array given, Randomness randomness, Engine engine);

  /** What turning on each unit of the first hidden block adds to the visible units' fields. */
  abstract Tensor filters(Named<Tensor> p);

  /** The logs of the unnormalised densities of complete rows of visible units. */
  abstract Scores logMasses(Table visible, Engine engine);

  @Override
  public final synchronized Figure logZ(Engine engine) {
    logZ = logZ == null ? findLogZ(0, engine, Progress.SILENT) : logZ;
    return logZ;
  }

  public Figure findLogZ(long seed, Engine engine, Progress progress) {
    return estimateLogZ(seed, engine, progress);
  }

  @Override
  public final Figure estimateLogZ(long seed, Engine engine, Progress progress) {
    return sampler.logZ(Randomness.of(seed).branch("annealing"), engine, progress);
  }

  /** A bound stays one, with the interval of log Z around it. */
  @Override
  public final Scores score(Table rows, Engine engine) {
    Scores masses = logMasses(complete(rows, engine), engine);
    Figure normaliser = logZ(engine);
    Kind kind = masses.kind() == Kind.EXACT ? normaliser.kind() : masses.kind();
    Scores scores =
        new Scores(
            Vectors.of(masses.rows(), row -> masses.logDensity(row) - normaliser.value()),
            row -> kind,
            Interval.around(0, normaliser.stdError().orElse(0)));
    return coding.decode(scores.withStdErrors(masses::stdError), rows, type(engine));
  }

  @Override
  public final boolean canFill(Table rows, Engine engine) {
    return true;
  }

  @Override
  public final int sampleChains() {
    Settings settings = snapshot().settings();
    return settings.isAuto(GibbsSampler.CHAINS) ? 0 : settings.get(GibbsSampler.CHAINS);
  }

  @Override
  public final Scores reverseAnneal(
      Table given, int chainsPerRow, long seed, Engine engine, Progress progress) {
    Table rows = complete(given, engine);
    Scores masses = logMasses(rows, engine);
    Randomness randomness = Randomness.of(seed).branch("reverse");
    double[] logZs = sampler.reverseLogZ(rows, chainsPerRow, randomness, engine, progress);
    double[] logs = Vectors.of(logZs.length, row -> masses.logDensity(row) - logZs[row]);
    return coding.decode(new Scores(logs, Kind.APPROXIMATE), given, type(engine));
  }

  @Override
  public final Table sample(int count, long seed, Engine engine) {
    Table visible = sampleVisible(count, Randomness.of(seed).branch("sample"), engine);
    return coding.decode(visible, Table.blank(schema(), count));
  }

  Table sampleVisible(int count, Randomness randomness, Engine engine) {
    return sampler.sample(schema(), count, randomness, engine);
  }

  @Override
  public final Table draw(Table rows, long seed, Engine engine) {
    return coding.decode(
        sampler.fill(visible(rows, engine), Randomness.of(seed).branch("sample"), engine), rows);
  }

  @Override
  public final Table guess(Table rows, long seed, Engine engine) {
    return Guesses.byDrawing(this, rows, DRAWS_PER_GUESS, seed, engine);
  }

  @Override
  public final Array filters(Engine engine) {
    return engine.run(parameters(), filters, Named.none()).get("result");
  }

  final Batches batches(Table visible, Engine engine) {
    return Batches.of(visible, Batches.bits(type(engine)));
  }

  final DType type(Engine engine) {
    return Parameter.precision(parameters(), engine);
  }

  final Table visible(Table rows, Engine engine) {
    return coding.encode(rows, type(engine));
  }

  final Table complete(Table rows, Engine engine) {
    BlanksException.refuseAny(
        rows, BlanksException.Task.SCORE, snapshot().family() + " needs complete rows for this");
    return visible(rows, engine);
  }
}
