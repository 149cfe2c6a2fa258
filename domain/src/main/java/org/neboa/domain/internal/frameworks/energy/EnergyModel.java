package org.neboa.domain.internal.frameworks.energy;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Annealed;
import org.neboa.api.BlanksException;
import org.neboa.api.Figure;
import org.neboa.api.Imputer;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.LatentFeatures;
import org.neboa.api.MeanField;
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
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.inference.chains.SavedLogZ;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;

/** {@code log f(v) = -F(v) - log Z}, exact when a block is small and else an estimate. */
public final class EnergyModel extends TrainedModel
    implements Imputer, Annealed, MeanField, LatentFeatures {

  private static final int DRAWS_PER_GUESS = 15;

  private final BipartiteEnergy blocks;
  private final VisibleCoding coding;
  private final GibbsSampler sampler;
  private final Enumeration enumeration;
  private final MeanFieldUpdates meanField;
  private final RowStep freeEnergy = RowStep.of(this::freeEnergy);
  private final RowStep features;
  private final Step filters = this::filters;

  /** Null for a model that was built from given parameters, until its first use. */
  private @Nullable Figure logZ;

  public EnergyModel(
      Snapshot snapshot, BipartiteEnergy blocks, VisibleCoding coding, List<Parameter> declared) {
    super(snapshot, declared, constants(snapshot, coding));
    Named<Array> parameters = parameters();
    this.coding = coding;
    this.blocks = blocks;

    Named<Array> weights = parameters.with(snapshot.arrays().only(BlockGibbsChains.BASE::equals));
    this.sampler = new GibbsSampler(blocks, weights, snapshot.settings());
    this.enumeration = new Enumeration(blocks, parameters);
    this.meanField = new MeanFieldUpdates(blocks, parameters);
    this.features = RowStep.of((p, v) -> blocks.hiddenLogits(p, v).sigmoid());
    boolean isSummed = blocks.smaller() <= Enumeration.MOST_SUMMED;
    this.logZ = SavedLogZ.restore(snapshot, error -> isSummed).orElse(null);
  }

  /** A model that was built from given parameters may lack the base and log Z. */
  private static Named<Array> constants(Snapshot snapshot, VisibleCoding coding) {
    Shape width = Shape.of(snapshot.schema().width());
    Named<Shape> optional =
        Named.of(BlockGibbsChains.BASE, width).with(SavedLogZ.ARRAY, Shape.of(2));
    return coding.toArrays().with(optional.only(snapshot.arrays()::has).mapNamed(snapshot::array));
  }

  @Override
  public Objective objective() {
    return new BlockContrast(blocks, snapshot().settings());
  }

  @Override
  public synchronized Figure logZ(Engine engine) {
    logZ = logZ == null ? findLogZ(0, engine, Progress.SILENT) : logZ;
    return logZ;
  }

  public Figure findLogZ(long seed, Engine engine, Progress progress) {
    return blocks.smaller() <= Enumeration.MOST_SUMMED
        ? Figure.exact(enumeration.logZ(engine, progress))
        : estimateLogZ(seed, engine, progress);
  }

  @Override
  public Figure estimateLogZ(long seed, Engine engine, Progress progress) {
    return sampler.logZ(Randomness.of(seed).branch("annealing"), engine, progress);
  }

  @Override
  public Scores score(Table rows, Engine engine) {
    double[] free = freeEnergies(complete(rows, engine), engine);
    Table aligned = rows.alignedTo(schema());
    DType type = type(engine);
    Figure normaliser = logZ(engine);
    return new Scores(
        Arrays.stream(free).map(f -> -f - normaliser.value()).toArray(),
        row -> normaliser.kind().and(coding.kindOfScore(aligned, row, type)),
        Interval.around(0, normaliser.stdError().orElse(0)));
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    return !rows.hasBlanks();
  }

  @Override
  public boolean canFill(Table rows, Engine engine) {
    return true;
  }

  @Override
  public int sampleChains() {
    Settings settings = snapshot().settings();
    return settings.isAuto(GibbsSampler.CHAINS) ? 0 : settings.get(GibbsSampler.CHAINS);
  }

  @Override
  public Scores reverseAnneal(
      Table given, int chainsPerRow, long seed, Engine engine, Progress progress) {
    Table rows = complete(given, engine);
    double[] free = freeEnergies(rows, engine);
    Randomness randomness = Randomness.of(seed).branch("reverse");
    double[] logZs = sampler.reverseLogZ(rows, chainsPerRow, randomness, engine, progress);
    return new Scores(Vectors.of(free.length, row -> -free[row] - logZs[row]), Kind.APPROXIMATE);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    Table visible =
        blocks.smaller() <= Enumeration.MOST_DRAWN && sampleChains() == 0
            ? enumeration.sample(schema(), count, randomness, engine)
            : sampler.sample(schema(), count, randomness, engine);
    return coding.decode(visible, Table.blank(schema(), count));
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return coding.decode(
        sampler.fill(visible(rows, engine), Randomness.of(seed).branch("sample"), engine), rows);
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return Guesses.byDrawing(this, rows, DRAWS_PER_GUESS, seed, engine);
  }

  @Override
  public Array conditionals(Table rows, int iterations, Engine engine) {
    return meanField.conditionals(complete(rows, engine), iterations, engine);
  }

  @Override
  public Array bounds(Table rows, int iterations, Engine engine) {
    return meanField.bounds(visible(rows, engine), iterations, engine);
  }

  @Override
  public Array features(Table rows, Engine engine) {
    return Batches.of(complete(rows, engine), Batches.bits(type(engine)))
        .matrix(features.with(parameters(), engine));
  }

  @Override
  public Array filters(Engine engine) {
    return engine.run(parameters(), filters, Named.none()).get("result");
  }

  /** What turning each hidden unit on adds to the visible logits. */
  private Step.Result filters(Named<Tensor> p, Named<Tensor> in) {
    Tensor units = Tensor.constant(Array.indices(Vectors.range(blocks.hidden())));
    Tensor each = Tensor.oneHot(units, blocks.hidden(), p.values().get(0).type());
    return Step.Result.of(
        "result", blocks.visibleLogits(p, each).minus(blocks.visibleLogits(p, each.times(0))));
  }

  private Tensor freeEnergy(Named<Tensor> p, Tensor v) {
    Tensor logDensities = blocks.logDensities(p.map(w -> w.cast(FLOAT64)), v.cast(FLOAT64));
    return logDensities.negate().plus(coding.logVolume());
  }

  private double[] freeEnergies(Table rows, Engine engine) {
    return Batches.of(rows, Batches.bits(type(engine)))
        .scoredOn(engine)
        .collect(freeEnergy.with(parameters(), engine));
  }

  private DType type(Engine engine) {
    return Parameter.precision(parameters(), engine);
  }

  private Table visible(Table rows, Engine engine) {
    return coding.encode(rows, type(engine));
  }

  private Table complete(Table rows, Engine engine) {
    BlanksException.refuseAny(
        rows, BlanksException.Task.SCORE, snapshot().family() + " needs complete rows for this");
    return visible(rows, engine);
  }
}
