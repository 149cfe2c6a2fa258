package org.neboa;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.neboa.api.Anomaly;
import org.neboa.api.Divergence;
import org.neboa.api.Ensemble;
import org.neboa.api.Evaluation;
import org.neboa.api.Explainer;
import org.neboa.api.Family;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.LatentFeatures;
import org.neboa.api.LearningCurve;
import org.neboa.api.Model;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.network.Factorised;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.datasets.internal.tables.Blocks;
import org.neboa.domain.internal.evaluation.InformationMeasures;
import org.neboa.domain.internal.monitoring.Baseline;
import org.neboa.domain.internal.monitoring.DriftCounts;
import org.neboa.domain.internal.operations.Operations;
import org.neboa.internal.verbs.ImputeVerb;
import org.neboa.internal.verbs.InfoVerb;
import org.neboa.internal.verbs.ModelContext;
import org.neboa.internal.verbs.PredictVerb;
import org.neboa.internal.verbs.Results;
import org.neboa.internal.verbs.SampleForVerb;
import org.neboa.internal.verbs.ScoreVerb;

/** A {@link Model} bound to the {@link Neboa} that runs it. Immutable and thread-safe. */
public final class FittedModel {
  /** The setting, shared by ensembles, whose change makes the held-out scores out of date. */
  private static final String ORDERINGS = "orderings";

  /** How to fill a blank cell. */
  public enum Fill {
    /** Jointly with the row's other blanks, at random. */
    DRAW,
    /** With its own most likely label or, for a number, its conditional mean. */
    BEST
  }

  private final ModelContext context;
  private final Optional<LearningCurve> curve;
  private final Neboa neboa;

  FittedModel(
      Model model,
      Optional<Provenance> provenance,
      Baseline baseline,
      Optional<LearningCurve> curve,
      Neboa neboa) {
    this(
        new ModelContext(
            model,
            provenance,
            baseline,
            Set.of(),
            neboa::engine,
            neboa.progress(),
            neboa.configuration().seed(),
            neboa.remedies()),
        curve,
        neboa);
  }

  private FittedModel(ModelContext context, Optional<LearningCurve> curve, Neboa neboa) {
    this.context = context;
    this.curve = curve;
    this.neboa = neboa;
  }

  /** The model itself, with its snapshot and whatever capabilities it has. */
  public Model model() {
    return context.model();
  }

  /**
   * The model as one of its capability interfaces, such as {@link LatentFeatures}.
   *
   * @param lacking ends the error message if the model lacks it, such as "has no hidden units"
   */
  public <T extends Model> T as(Class<T> capability, String lacking) {
    return context.as(capability, lacking);
  }

  /** For neboa's own commands, service and Spark stages. Its type is internal, and may change. */
  public ModelContext context() {
    return context;
  }

  /** The network of a {@code bayes-net} or a {@code markov-net}. */
  public Network network() {
    if (schema().inputs().length > 0) {
      throw new InputException(
          "this model is conditional, so its factors are no joint network; ask it with 'query' or 'predict'");
    }
    return as(Factorised.class, "is not a network of categories; bayes-net and markov-net are")
        .network();
  }

  public Schema schema() {
    return context.schema();
  }

  /** Empty for a model that was built from given parameters. */
  public Optional<Provenance> provenance() {
    return context.provenance();
  }

  /** Empty for a model of each class, and for a family that is not fitted by iterating. */
  public Optional<LearningCurve> learningCurve() {
    return curve;
  }

  /** The same weights, with new values for settings that are {@link Setting#isAdjustable}. */
  public FittedModel with(Settings changes) {
    if (changes.asMap().isEmpty()) {
      return this;
    }
    Model changed = Operations.restore(model().snapshot(), part -> adjusted(part, changes));
    Baseline kept = changes.asMap().containsKey(ORDERINGS) ? Baseline.NONE : context.baseline();
    return new FittedModel(changed, provenance(), kept, curve, neboa);
  }

  /**
   * The same model, to which a blank in these columns means only that the cell is unknown. To
   * {@code table}, a blank is otherwise evidence wherever the training rows had blanks.
   */
  public FittedModel withUnknown(Set<String> columns) {
    columns.forEach(schema()::indexOf);
    return columns.isEmpty() ? this : new FittedModel(context.withUnknown(columns), curve, neboa);
  }

  /** Reads rows for this model, by the column types and the threshold that it was fitted with. */
  public Table read(Path file, TableFormat format) {
    return neboa.reader(format).forModel(model()).read(file);
  }

  /** The same for a file of any length, whose rows come in order, some thousands at a time. */
  public void readInBlocks(Path file, TableFormat format, Consumer<Table> work) {
    try (Blocks blocks = neboa.reader(format).forModel(model()).readBlocks(file)) {
      blocks.forEachRemaining(block -> work.accept(block.table()));
    }
  }

  /**
   * Each row's log-density; a low one marks an unusual row. A cell whose label the fit never saw is
   * summed out, then charged the probability of half a training row, and makes the score
   * approximate.
   */
  public Scores score(Table rows) {
    Binding bound = context.bind(rows);
    return context.run(scorer -> scorer.score(bound));
  }

  /**
   * The rows' scores, and each ensemble member's own. The list of members is empty unless the model
   * is an ensemble and the rows have exactly its columns and labels.
   */
  public Ensemble.Breakdown scoreMembers(Table rows) {
    boolean isAlike = rows.schema().columns().equals(schema().columns());
    return isAlike && model() instanceof Ensemble ensemble
        ? context.run(scorer -> ensemble.scoreMembers(rows, scorer.engine(), scorer.progress()))
        : new Ensemble.Breakdown(score(rows), List.of());
  }

  /** Scores rows of numbers whose columns are in the model's order. NaN is a blank. */
  public Scores score(double[][] rows) {
    return score(Table.of(schema(), rows));
  }

  /**
   * For each row, the percentage of held-out training rows that scored lower, with ties counting
   * half. Blanks are first filled with the model's best guesses, so a blank never makes a row look
   * unusual.
   */
  public double[] percentiles(Table rows) {
    return ScoreVerb.percentiles(context, context.bind(context.withPasts(rows)));
  }

  /** How unexpected each cell is, as in {@link Explainer#surprises}, under the model's columns. */
  public Array surprises(Table rows) {
    return ScoreVerb.surprises(context, context.bind(rows));
  }

  /** How strange each row is. One ordinary row in 100 is flagged. */
  public List<Anomaly> anomalies(Table rows) {
    return anomalies(rows, ScoreVerb.USUAL_RATE);
  }

  /**
   * The same with another false-alarm rate. The rows may hold any labels and any numbers, such as a
   * 2 in a column of bits, so they can be read with {@link Neboa#read}.
   */
  public List<Anomaly> anomalies(Table rows, double rate) {
    return ScoreVerb.anomalies(
        context, Binding.ofAnyCells(schema(), context.withPasts(rows)), rate);
  }

  /** Tests whether these rows are like the training rows. They too may hold any values. */
  public Drift drift(Table rows) {
    return drift(rows, rows.schema().named() ? rows.schema().names() : List.of(), false);
  }

  /** For neboa's own commands and service, whose readers leave out the columns that are new. */
  public Drift drift(Table rows, List<String> header, boolean isWhole) {
    return new Drift(
        context.run(scorer -> new DriftCounts(context.baseline(), scorer, rows, header, isWhole)));
  }

  /**
   * The distribution among the rows that meet some conditions, or among all rows if there are none.
   *
   * @param conditions each {@code COLUMN=VALUE}, the same with {@code !=}, {@code <}, {@code <=},
   *     {@code >} or {@code >=}, or {@code COLUMN in A,B} or {@code COLUMN not in A,B}
   */
  public Conditional given(String... conditions) {
    return new Conditional(context, List.of(conditions));
  }

  /**
   * Predicts one column, such as a classifier's label, from each row's other known cells, with 90%
   * intervals for a number.
   */
  public List<Prediction> predict(Table rows, String target) {
    return predict(rows, target, PredictVerb.USUAL_INTERVAL);
  }

  /**
   * The same with intervals of another probability. The rows may lack the target, and their own
   * cells in it are not used.
   */
  public List<Prediction> predict(Table rows, String target, double interval) {
    PredictVerb verb = new PredictVerb(schema(), target, interval);
    Results results = verb.answer(context, rows);
    return IntStream.range(0, rows.rows())
        .mapToObj(row -> new Prediction(verb.column(), results, row))
        .toList();
  }

  /** The mean log-density of the rows. */
  public Evaluation evaluate(Table rows) {
    return score(rows).evaluation();
  }

  /** Draws rows with the configuration's seed, so every call gives the same ones. */
  public Table sample(int count) {
    return sample(count, context.seed());
  }

  /**
   * Draws rows. Besides the model's columns they have stand-ins for its identifiers, all in the
   * training file's order. {@link Schema#spell} gives each cell's text.
   */
  public Table sample(int count, long seed) {
    return sample(count, seed, 0);
  }

  /** The rows of the seed's sample that follow {@code rowsBefore} others, however it is divided. */
  public Table sample(int count, long seed, long rowsBefore) {
    return given().sample(count, seed, rowsBefore);
  }

  /**
   * For a conditional model, a sample for each row of inputs, which need have no other column. It
   * has the columns that {@link #sample(int, long)} would give.
   */
  public Table sampleFor(Table inputs) {
    return sampleFor(inputs, context.seed(), 0);
  }

  /** One part of a longer table, drawn as it would be after {@code rowsBefore} other rows. */
  public Table sampleFor(Table inputs, long seed, long rowsBefore) {
    return SampleForVerb.draw(context, inputs, seed, rowsBefore);
  }

  /**
   * For a model of sequences, what follows each of these until the model ends it: a row at least.
   */
  public Table continued(Table sequences) {
    return SampleForVerb.continued(context, sequences, OptionalInt.empty());
  }

  /** So many more rows of each sequence. */
  public Table continued(Table sequences, int rows) {
    return SampleForVerb.continued(context, sequences, OptionalInt.of(rows));
  }

  /**
   * The rows under the model's columns, with their blanks filled and known cells untouched. If any
   * columns are named, only their blanks are filled.
   */
  public Table impute(Table rows, Fill how, String... columns) {
    return impute(rows, how, context.seed(), columns);
  }

  public Table impute(Table rows, Fill how, long seed, String... columns) {
    return impute(rows, how, seed, 0, columns);
  }

  /** One part of a longer table, filled as it would be after {@code rowsBefore} other rows. */
  public Table impute(Table rows, Fill how, long seed, long rowsBefore, String... columns) {
    return new ImputeVerb(how == Fill.DRAW, seed, List.of(columns)).fill(context, rows, rowsBefore);
  }

  /**
   * For multiple imputation: from 1 to 1,000 copies of the rows, filled by independent draws that
   * allow for the uncertainty of the fit. Analyse each by itself, and pool the results.
   */
  public List<Table> imputations(Table rows, int draws, String... columns) {
    return imputations(rows, draws, context.seed(), columns);
  }

  public List<Table> imputations(Table rows, int draws, long seed, String... columns) {
    return new ImputeVerb(true, seed, List.of(columns)).multiple(context, rows, 0, draws);
  }

  /** Exact for up to 65,536 possible rows, else estimated from this many samples. */
  public Figure entropy(int samples) {
    return divergence(this, samples).entropy();
  }

  /** Entropy, cross-entropy and KL divergence to another model, found as {@link #entropy} is. */
  public Divergence divergence(FittedModel other, int samples) {
    return new InformationMeasures(model(), samples, context.seed(), neboa.engine())
        .against(other.model());
  }

  /**
   * Writes a model file, replacing any old one only when the new one is whole.
   *
   * @throws InputException if the file exists and is neither empty nor a model
   */
  public void save(Path file) {
    Named<Array> losses = curve.map(LearningCurve::toArrays).orElse(Named.none());
    Named<Array> heldOut = context.baseline().arrays().with(losses);
    SavedModel saved = new SavedModel(model().snapshot(), provenance(), heldOut);
    ModelFiles.write(saved, ModelFiles.destination(file));
  }

  /** What {@code neboa info} prints: each fact under its name, in order. */
  public Map<String, String> describe() {
    return InfoVerb.describe(model(), provenance());
  }

  /** Such as {@code gmm model of 2 columns, fitted on 272 rows}. */
  @Override
  public String toString() {
    String columns = Messages.count(schema().width(), "column");
    Optional<String> rows =
        provenance().map(own -> ", fitted on " + Messages.count(own.trainingRows(), "row"));
    return model().snapshot().family() + " model of " + columns + rows.orElse("");
  }

  private Model adjusted(Snapshot old, Settings changes) {
    Family family = neboa.family(old.family());
    List<Setting<?>> declared = family.settings();
    Settings settings = old.settings().with(changes.asMap()).validated(declared);
    List<String> adjustable =
        declared.stream().filter(Setting::isAdjustable).map(Setting::name).toList();
    for (String name : changes.asMap().keySet()) {
      if (!adjustable.contains(name)) {
        throw new InputException(
            "the setting '%s' is fixed when a model is fitted. Those that can change: %s"
                .formatted(name, Messages.listed(adjustable)));
      }
    }
    return family.restore(
        new Snapshot(old.family(), settings, old.schema(), old.arrays(), old.children()));
  }
}
