package org.neboa;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.neboa.api.Anomaly;
import org.neboa.api.Autoregressive;
import org.neboa.api.Classifier;
import org.neboa.api.Column;
import org.neboa.api.Divergence;
import org.neboa.api.Ensemble;
import org.neboa.api.Evaluation;
import org.neboa.api.Explainer;
import org.neboa.api.Family;
import org.neboa.api.Figure;
import org.neboa.api.Imputer;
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
import org.neboa.api.network.Factorised;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.datasets.internal.tables.Blocks;
import org.neboa.domain.Operations;
import org.neboa.internal.monitoring.AnomalyFinder;
import org.neboa.internal.monitoring.ClassCalibration;
import org.neboa.internal.monitoring.Comparisons;
import org.neboa.internal.monitoring.Reference;
import org.neboa.internal.questions.Targets;
import org.neboa.internal.scoring.KeyedDraws;
import org.neboa.internal.scoring.RowScorer;
import org.neboa.internal.scoring.UnseenLabels;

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

  private final Model model;
  private final Optional<Provenance> provenance;
  private final Reference reference;
  private final Optional<LearningCurve> curve;
  private final Neboa neboa;

  FittedModel(
      Model model,
      Optional<Provenance> provenance,
      Reference reference,
      Optional<LearningCurve> curve,
      Neboa neboa) {
    this.curve = curve;
    this.reference = reference;
    this.model = model;
    this.provenance = provenance;
    this.neboa = neboa;
  }

  /** The model itself, with its snapshot and whatever capabilities it has. */
  public Model model() {
    return model;
  }

  /**
   * The model as one of its capability interfaces, such as {@link LatentFeatures}.
   *
   * @param lacking ends the error message if the model lacks it, such as "has no hidden units"
   */
  public <T extends Model> T as(Class<T> capability, String lacking) {
    if (!capability.isInstance(model)) {
      throw new InputException("this " + model.snapshot().family() + " model " + lacking);
    }
    return capability.cast(model);
  }

  /** The network of a {@code bayes-net} or a {@code markov-net}. */
  public Network network() {
    return as(Factorised.class, "is not a network of categories; bayes-net and markov-net are")
        .network();
  }

  public Schema schema() {
    return model.schema();
  }

  /** Empty for a model that was built from given parameters. */
  public Optional<Provenance> provenance() {
    return provenance;
  }

  /** Empty for a loaded model, a classifier, and a family that is not fitted by iterating. */
  public Optional<LearningCurve> learningCurve() {
    return curve;
  }

  /** The same weights, with new values for settings that are {@link Setting#isAdjustable}. */
  public FittedModel with(Settings changes) {
    if (changes.asMap().isEmpty()) {
      return this;
    }
    Model changed = Operations.restore(model.snapshot(), part -> adjusted(part, changes));
    Reference kept = changes.asMap().containsKey(ORDERINGS) ? Reference.NONE : reference;
    return new FittedModel(changed, provenance, kept, curve, neboa);
  }

  /**
   * The same model, to which a blank in these columns means only that the cell is unknown. To
   * {@code table}, a blank is otherwise evidence wherever the training rows had blanks.
   */
  public FittedModel withUnknown(Set<String> columns) {
    columns.forEach(schema()::indexOf);
    return columns.isEmpty()
        ? this
        : new FittedModel(model.withUnknown(columns), provenance, reference, curve, neboa);
  }

  /** Reads rows for this model, by the column types and the threshold that it was fitted with. */
  public Table read(Path file, TableFormat format) {
    return neboa.reader(format).forModel(model).read(file);
  }

  /**
   * The same, for a file of any length: its rows are handed over in order, some thousands at a
   * time.
   */
  public void readInBlocks(Path file, TableFormat format, Consumer<Table> work) {
    try (Blocks blocks = neboa.reader(format).forModel(model).readBlocks(file)) {
      blocks.forEachRemaining(block -> work.accept(block.table()));
    }
  }

  /**
   * Each row's log-density; a low one marks an unusual row. A cell whose label the fit never saw is
   * summed out, then charged the probability of half a training row, and makes the score
   * approximate.
   */
  public Scores score(Table rows) {
    return withScorer(scorer -> scorer.score(rows));
  }

  /**
   * The rows' scores, and each ensemble member's own. The list of members is empty unless the model
   * is an ensemble and the rows have exactly its columns and labels.
   */
  public Ensemble.Breakdown scoreMembers(Table rows) {
    return model instanceof Ensemble ensemble && rows.schema().columns().equals(schema().columns())
        ? neboa.withRemedies(() -> ensemble.scoreMembers(rows, neboa.engine(), neboa.progress()))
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
    return withScorer(scorer -> reference.percentiles(scorer, rows));
  }

  /** How unexpected each cell is, as in {@link Explainer#surprises}, under the model's columns. */
  public Array surprises(Table rows) {
    Explainer explainer = as(Explainer.class, "cannot name surprising columns");
    return withScorer(scorer -> scorer.surprises(rows, Optional.of(explainer)));
  }

  /**
   * For each column, the surprise that is worth a look: only the share {@code rate} of ordinary
   * rows pass it in any column. All are 0 if the fit held out no rows.
   */
  public double[] notableSurprises(double rate) {
    return reference.notableSurprises(share(rate, "the false-alarm rate"), schema().width());
  }

  /** How strange each row is. One ordinary row in 100 is flagged. */
  public List<Anomaly> anomalies(Table rows) {
    return anomalies(rows, 0.01);
  }

  /**
   * The same with another false-alarm rate. The rows may hold any labels and any numbers, such as a
   * 2 in a column of bits, so they can be read with {@link Neboa#read}.
   */
  public List<Anomaly> anomalies(Table rows, double rate) {
    share(rate, "the false-alarm rate");
    return withScorer(scorer -> new AnomalyFinder(reference, scorer).find(rows, rate));
  }

  /** Tests whether these rows are like the training rows. They too may hold any values. */
  public Drift drift(Table rows) {
    return new Drift(withScorer(scorer -> Comparisons.of(reference, scorer, rows)));
  }

  /**
   * The distribution among the rows that meet some conditions, or among all rows if there are none.
   *
   * @param conditions each {@code COLUMN=VALUE}, or the same with {@code !=}, {@code <}, {@code
   *     <=}, {@code >} or {@code >=}
   */
  public Conditional given(String... conditions) {
    return new Conditional(model, neboa, List.of(conditions));
  }

  /** Predicts one column from each row's other known cells, with 90% intervals for a number. */
  public List<Prediction> predict(Table rows, String target) {
    return predict(rows, target, 0.9);
  }

  /**
   * The same with intervals of another probability. The rows may lack the target, and their own
   * cells in it are not used.
   */
  public List<Prediction> predict(Table rows, String target, double interval) {
    share(interval, "an interval's probability");
    int index = schema().indexOf(target);
    Column column = schema().columns().get(index);
    Table inputs = Targets.blanked(rows, schema(), index);
    return withScorer(
        scorer -> {
          Table known = scorer.unseen(inputs, "", "each tells nothing of the target").blanked();
          boolean isClass = model instanceof Classifier own && own.labelColumn() == index;
          ClassCalibration calibration =
              isClass ? reference.classCalibration() : ClassCalibration.NONE;
          return Targets.summaries(
              model,
              known,
              index,
              neboa.engine(),
              cell -> Prediction.of(column, cell, interval, calibration));
        });
  }

  /** The mean log-density of the rows. */
  public Evaluation evaluate(Table rows) {
    return score(rows).evaluation();
  }

  /** Draws rows with the configuration's seed, so every call gives the same ones. */
  public Table sample(int count) {
    return sample(count, neboa.configuration().seed());
  }

  /**
   * Draws rows. Besides the model's columns they have its {@link Schema#unmodelled} ones, all in
   * the training file's order. {@link Schema#spell} gives each cell's text.
   */
  public Table sample(int count, long seed) {
    return sample(count, seed, 0);
  }

  /** The rows of the seed's sample that follow {@code rowsBefore} others, however it is divided. */
  public Table sample(int count, long seed, long rowsBefore) {
    Table drawn = KeyedDraws.sample(model, count, seed, rowsBefore, neboa.engine());
    return OwnSpelling.withUnmodelled(OwnSpelling.rounded(drawn), seed, rowsBefore);
  }

  /**
   * The rows under the model's columns, with their blanks filled and their known cells untouched.
   */
  public Table impute(Table rows, Fill how) {
    return impute(rows, how, neboa.configuration().seed());
  }

  public Table impute(Table rows, Fill how, long seed) {
    return impute(rows, how, seed, 0);
  }

  /** One part of a longer table, filled as it would be after {@code rowsBefore} other rows. */
  public Table impute(Table rows, Fill how, long seed, long rowsBefore) {
    Imputer imputer = as(Imputer.class, "cannot fill blanks");
    UnseenLabels unseen =
        withScorer(
            scorer -> scorer.unseen(rows, "", "each is kept, and tells nothing of the blanks"));
    if (model instanceof Autoregressive inOrder) {
      Targets.noteResampling(inOrder, rows, neboa.progress());
    }
    BiFunction<Table, Long, Table> ofBlock =
        (block, own) ->
            how == Fill.DRAW
                ? imputer.draw(block, own, neboa.engine())
                : imputer.guess(block, own, neboa.engine());
    UnaryOperator<Table> filler =
        known ->
            OwnSpelling.rounded(
                KeyedDraws.fill(known, seed, rowsBefore, how == Fill.DRAW, ofBlock), known);
    return neboa.withRemedies(() -> unseen.fill(filler));
  }

  /** Each row's class probabilities, for a model that was fitted with a label. */
  public Classifier.Prediction classify(Table rows) {
    Classifier classifier = as(Classifier.class, "has no classes; fit it with --label COLUMN");
    return withScorer(
        scorer -> reference.classCalibration().apply(scorer.classify(classifier, rows)));
  }

  /** Exact for up to 65,536 possible rows, else estimated from this many samples. */
  public Figure entropy(int samples) {
    return divergence(this, samples).entropy();
  }

  /**
   * Entropy, cross-entropy and KL divergence from this model to another, found as {@link #entropy}
   * is.
   */
  public Divergence divergence(FittedModel other, int samples) {
    return Operations.divergence(
        model, other.model, samples, neboa.configuration().seed(), neboa.engine());
  }

  /**
   * Writes a model file, replacing any old one only when the new one is whole.
   *
   * @throws InputException if the file exists and is neither empty nor a model
   */
  public void save(Path file) {

    ModelFiles.write(
        new SavedModel(model.snapshot(), provenance, reference.arrays()),
        ModelFiles.destination(file));
  }

  private <T> T withScorer(Function<RowScorer, T> work) {
    return neboa.withRemedies(
        () -> work.apply(new RowScorer(model, provenance, neboa.engine(), neboa.progress())));
  }

  private static double share(double value, String what) {
    if (!(value > 0 && value < 1)) {
      throw new InputException(what + " must lie between 0 and 1, not " + Messages.number(value));
    }
    return value;
  }

  private Model adjusted(Snapshot snapshot, Settings changes) {
    Family family = neboa.family(snapshot.family());
    List<Setting<?>> declared = family.settings();
    Settings settings = snapshot.settings().with(changes.asMap()).validated(declared);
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
        new Snapshot(
            snapshot.family(),
            settings,
            snapshot.schema(),
            snapshot.arrays(),
            snapshot.children()));
  }
}
