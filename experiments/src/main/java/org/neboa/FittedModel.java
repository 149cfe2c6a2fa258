package org.neboa;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.neboa.api.Classifier;
import org.neboa.api.Divergence;
import org.neboa.api.Ensemble;
import org.neboa.api.Evaluation;
import org.neboa.api.Figure;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Spelling;
import org.neboa.datasets.internal.OutputFile;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.domain.internal.Information;
import org.neboa.domain.internal.classes.PerClass;

/** A {@link Model} bound to the {@link Neboa} that runs it. Immutable and thread-safe. */
public final class FittedModel {
  /** How to fill a blank cell. */
  public enum Fill {
    /** Jointly with the row's other blanks, at random. */
    DRAW,
    /** With its own most likely value. */
    BEST
  }

  private final Model model;
  private final Optional<Provenance> provenance;
  private final Neboa neboa;

  FittedModel(Model model, Optional<Provenance> provenance, Neboa neboa) {
    this.model = model;
    this.provenance = provenance;
    this.neboa = neboa;
  }

  /** The model itself, with its snapshot and whatever capabilities it has. */
  public Model model() {
    return model;
  }

  /**
   * The model under one of its capabilities, such as {@link LatentFeatures}.
   *
   * @param lacking words for what the model lacks if it is not one, such as "has no hidden units"
   */
  public <T extends Model> T as(Class<T> capability, String lacking) {
    if (!capability.isInstance(model)) {
      throw new InputException("this " + model.snapshot().family() + " model " + lacking);
    }
    return capability.cast(model);
  }

  public Schema schema() {
    return model.schema();
  }

  /** Empty for a model that was built from given parameters. */
  public Optional<Provenance> provenance() {
    return provenance;
  }

  /** The same weights under other values of the settings that are {@link Setting#isAdjustable}. */
  public FittedModel with(Settings changes) {
    return changes.asMap().isEmpty()
        ? this
        : new FittedModel(
            neboa.restore(adjusted(model.snapshot(), changes)).model, provenance, neboa);
  }

  /** Reads rows for this model, with the label column and the threshold that it was fitted with. */
  public Table read(Path file, TableFormat format) {
    return neboa.reader(format).forModel(schema()).read(file);
  }

  /** Each row's log-density; a low one marks an unusual row. */
  public Scores score(Table rows) {
    return neboa.namingOthers(
        () ->
            model instanceof Ensemble ensemble
                ? ensemble.scoreMembers(rows, neboa.engine(), neboa.progress()).mixture()
                : model.score(rows, neboa.engine()));
  }

  /** The mean log-density of the rows. */
  public Evaluation evaluate(Table rows) {
    return score(rows).evaluation();
  }

  /** Draws rows from the configuration's seed, and so the same ones at every call. */
  public Table sample(int count) {
    return sample(count, neboa.configuration().seed());
  }

  public Table sample(int count, long seed) {
    return model.sample(count, seed, neboa.engine());
  }

  /**
   * The rows under the model's columns, with their blanks filled and their known cells untouched.
   */
  public Table impute(Table rows, Fill how) {
    Imputer imputer = as(Imputer.class, "cannot fill blanks");
    long seed = neboa.configuration().seed();
    return neboa.namingOthers(
        () ->
            how == Fill.DRAW
                ? imputer.draw(rows, seed, neboa.engine())
                : imputer.guess(rows, seed, neboa.engine()));
  }

  /** Each row's class probabilities, for a model that was fitted with a label. */
  public Classifier.Prediction classify(Table rows) {
    Classifier classifier = as(Classifier.class, "has no classes; fit it with --label COLUMN");
    return neboa.namingOthers(() -> classifier.classify(rows, neboa.engine()));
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
    return new Information(model, samples, neboa.configuration().seed(), neboa.engine())
        .against(other.model);
  }

  /** Writes a model file, replacing any old one only when the new one is whole. */
  public void save(Path file) {
    ModelFiles.write(new SavedModel(model.snapshot(), provenance), OutputFile.at(file));
  }

  private Snapshot adjusted(Snapshot snapshot, Settings changes) {
    if (snapshot.family().equals(PerClass.NAME)) {
      List<Snapshot> children =
          snapshot.children().stream().map(child -> adjusted(child, changes)).toList();
      return new Snapshot(
          snapshot.family(), snapshot.settings(), snapshot.schema(), snapshot.arrays(), children);
    }
    List<Setting<?>> declared = neboa.family(snapshot.family()).settings();
    Settings settings = snapshot.settings().with(changes.asMap()).validated(declared);
    List<String> adjustable =
        declared.stream().filter(Setting::isAdjustable).map(Setting::name).toList();
    for (String name : changes.asMap().keySet()) {
      if (!adjustable.contains(name)) {
        throw new InputException(
            "the setting '"
                + name
                + "' is fixed when a model is fitted. Those that can change: "
                + Spelling.listed(adjustable));
      }
    }
    return new Snapshot(
        snapshot.family(), settings, snapshot.schema(), snapshot.arrays(), snapshot.children());
  }
}
