package org.neboa.domain.internal.evaluation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.conditioning.UnseenLabels;
import org.neboa.domain.internal.math.Vectors;

/**
 * A fit that goes on from an earlier model. That model's weights are the start, and rows drawn from
 * it stand for the rows that it was fitted to, so that new rows add to what it knows (Robins's
 * pseudo-rehearsal).
 *
 * @param oldRows how many rows it was fitted to, or 0 if its parameters were given
 * @param sampler draws a number of its rows from a seed, rounded as its samples are
 */
public record Continuation(Model old, long oldRows, BiFunction<Integer, Long, Table> sampler) {
  /** By default, no more cells than this are drawn. */
  private static final int MOST_DRAWN_CELLS = 2_000_000;

  /** These suited the number of the old rows, and are chosen again. */
  private static final List<Setting<?>> BY_ROWS =
      List.of(TrainingSettings.EPOCHS, TrainingSettings.PATIENCE);

  /** At the rate of a first fit, Adam undoes much of what the weights had learned. */
  private static final double HIGHEST_RATE = 0.001;

  /** With fewer new rows, too few would be held out to judge the epochs by. */
  private static final int LEAST_TO_SPLIT = 100;

  /** The rows to train on, and those that are held out, if any. */
  public record Rows(Table train, Optional<Table> validation) {}

  public String family() {
    if (ofOneClass().family().equals(MixtureFamily.NAME)) {
      throw new InputException(
          "a fit cannot go on from a mixture of models; compare on the old and new rows together");
    }
    return ofOneClass().family();
  }

  public Optional<String> label() {
    return old instanceof Classifier classifier
        ? Optional.of(old.schema().names().get(classifier.labelColumn()))
        : Optional.empty();
  }

  /** The old settings under the changes, which must leave the arrays their shapes. */
  public Settings settings(Family family, Settings changes) {
    if (!family.name().equals(family())) {
      throw new InputException(
          "a fit of %s cannot go on from a %s model".formatted(family.name(), family()));
    }
    if (!family.takesStart()) {
      throw new InputException(
          family() + " cannot go on from a model; fit it to the old and new rows together");
    }
    Snapshot own = ofOneClass();
    if (!own.settings().asMap().getOrDefault("weights", Setting.AUTO).equals(Setting.AUTO)) {
      throw new InputException(
          "a fit cannot go on from a model of weighted rows; fit it to the old and new rows together");
    }
    Map<String, String> kept = new LinkedHashMap<>(own.settings().asMap());
    BY_ROWS.stream()
        .filter(family.settings()::contains)
        .forEach(setting -> kept.remove(setting.name()));
    if ("adamw".equals(kept.get("optimiser"))
        && !own.settings().isAuto(TrainingSettings.LEARNING_RATE)) {
      double rate = Math.min(HIGHEST_RATE, own.settings().get(TrainingSettings.LEARNING_RATE));
      kept.put(TrainingSettings.LEARNING_RATE.name(), Double.toString(rate));
    }
    Settings settings = Settings.of(kept).with(changes.asMap()).validated(family.settings());
    for (String name : changes.asMap().keySet()) {
      String before = kept.get(name);
      boolean differs = before != null && !before.equals(settings.asMap().get(name));
      if (differs && !mayChange(family, name)) {
        throw new InputException(
            "the setting '%s' is %s in the model to go on from, and cannot change"
                .formatted(name, before));
      }
    }
    return settings;
  }

  /**
   * The new rows, and then the drawn ones. Only new rows are held out, since drawn ones would
   * always favour the model that drew them.
   *
   * @param remembered how many rows to draw; by default, as many as the model was fitted to
   */
  public Rows rows(Table given, OptionalInt remembered, Settings settings, FitContext context) {
    Table rows = withKnownLabels(given, context.progress());
    int count = remembered.orElse((int) Math.min(oldRows, MOST_DRAWN_CELLS / rows.width()));
    String note = "Going on from a model, with %s and %s drawn from it to stand for its own.";
    context.progress().note(note.formatted(Messages.count(rows.rows(), "new row"), count));
    boolean holdsOut =
        context.validation().isEmpty()
            && rows.rows() >= LEAST_TO_SPLIT
            && label().isEmpty()
            && settings.asMap().containsKey(TrainingSettings.HOLDOUT.name());
    Optional<Split> split =
        holdsOut ? Optional.of(Split.of(rows, context, settings)) : Optional.empty();
    Table train = split.map(Split::train).orElse(rows);
    long seed = Randomness.of(context.seed()).branch("remembered").asLong();
    return new Rows(
        count == 0 ? train : train.followedBy(sampler.apply(count, seed)),
        split.map(Split::validation).or(context::validation));
  }

  /**
   * The model has no place for a new label. As a blank, it would teach that the cell is missing.
   */
  private Table withKnownLabels(Table given, Progress progress) {
    Binding bound = Binding.of(old.schema(), given).requireValid();
    for (String line : UnseenLabels.describe(bound, old.snapshot())) {
      progress.note(
          "%s. Its labels are fixed, so those rows are left out; a fit afresh would learn them."
              .formatted(line));
    }
    int[] kept = Vectors.where(given.rows(), row -> bound.count(row, Binding.Mark.UNSEEN) == 0);
    if (kept.length == 0) {
      throw new InputException("no new row has only labels that the model knows; fit afresh");
    }
    return kept.length == given.rows() ? bound.known() : bound.known().selectRows(kept);
  }

  private Snapshot ofOneClass() {
    return label().isPresent() ? old.snapshot().children().get(0) : old.snapshot();
  }

  /** Only the way of training may change, and what may change on any fitted model. */
  private static boolean mayChange(Family family, String name) {
    return Set.of("tolerance", "smoothing", "seconds", "dropout", "method").contains(name)
        || TrainingSettings.ALL.stream().anyMatch(own -> own.name().equals(name))
        || family.settings().stream()
            .anyMatch(own -> own.isAdjustable() && own.name().equals(name));
  }
}
