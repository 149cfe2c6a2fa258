package org.neboa.domain.internal.evaluation;

import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import org.neboa.api.Column;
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
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.conditioning.UnseenLabels;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/**
 * A fit that goes on from an earlier model. That model's weights are the start, and rows drawn from
 * it stand for the rows that it was fitted to, so that new rows add to what it knows (Robins's
 * pseudo-rehearsal). Weights have no place for a new label or range, so a family that works out its
 * own columns, and {@link Family#keepsSpelling}, may be fitted afresh to both kinds of rows.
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

  /** This many drawn rows show what a model's columns hold. */
  private static final int PROBE = 10_000;

  /** The rows to train on, and those that are held out, if any. */
  public record Rows(Table train, Optional<Table> validation) {}

  public String family() {
    String name = ofOneClass().family();
    Refuse.when(
        name.equals(MixtureFamily.NAME),
        "a fit cannot go on from a mixture of models; compare on the old and new rows together");
    Refuse.when(
        old.schema().inputs().length > 0,
        "a fit cannot go on from a conditional model; fit it to the old and new rows together");
    Sequences.refuse(old, "a fit that goes on from it");
    return name;
  }

  /** With the old model as one of another family, if that family can start from it. */
  public Continuation as(Family family, Settings asked) {
    return family.name().equals(family())
        ? this
        : family
            .startFrom(old.snapshot(), asked)
            .map(start -> new Continuation(family.restore(start), oldRows, sampler))
            .orElse(this);
  }

  public Optional<String> label() {
    return Classifier.labelOf(old).stream().mapToObj(old.schema().names()::get).findAny();
  }

  /** Whether to fit afresh, because there are no weights to start at or the rows outgrow them. */
  public boolean startsAfresh(Family family, Table given, Progress progress) {
    String name = family();
    Refuse.when(
        !family.name().equals(name),
        "a fit of %s cannot go on from a %s model".formatted(family.name(), name));
    if (family.keepsSpelling()) {
      if (Subjects.canCount(given, ofOneClass())) {
        return !family.takesStart()
            || old instanceof Classifier
            || isOutgrownBy(Binding.of(old.schema(), given).all());
      }
      progress.note(
          "The new rows lack the model's subject (%s), so a new label or range could be one person's, and none can be learned."
              .formatted(Messages.listed(old.schema().layout().subject())));
    }
    Refuse.when(
        !family.takesStart(),
        name + " cannot go on from a model; fit it to the old and new rows together");
    return false;
  }

  /** Whether a column has enough new labels, numbers out of range or first blanks to learn. */
  private boolean isOutgrownBy(Table rows) {
    Table drawn =
        sampler.apply(Math.min(PROBE, MOST_DRAWN_CELLS / rows.width()), 0L).alignedTo(old.schema());
    for (int i = 0; i < rows.width(); i++) {
      int column = i;
      Column own = old.schema().columns().get(i);
      DoubleSummaryStatistics seen = drawn.known(i).summaryStatistics();
      DoublePredicate isNew =
          x ->
              Double.isNaN(x)
                  ? seen.getCount() == drawn.rows()
                  : own.isNumeric() ? x < seen.getMin() || x > seen.getMax() : !own.holds(x);
      long count =
          IntStream.range(0, rows.rows()).filter(r -> isNew.test(rows.get(r, column))).count();
      if (count >= Subjects.leastIn(ofOneClass())) {
        return true;
      }
    }
    return false;
  }

  /** The old settings under the changes, which must leave any weights their shapes. */
  public Settings settings(Family family, Settings changes, boolean afresh) {
    Settings own = ofOneClass().settings();
    Map<String, String> kept = new LinkedHashMap<>(own.asMap());
    Refuse.when(
        !kept.getOrDefault("weights", Setting.AUTO).equals(Setting.AUTO),
        "a fit cannot go on from a model of weighted rows; fit it to the old and new rows together");
    BY_ROWS.stream()
        .filter(family.settings()::contains)
        .forEach(setting -> kept.remove(setting.name()));
    if (afresh) {
      // An earlier fit that went on may have lowered it.
      kept.remove(TrainingSettings.LEARNING_RATE.name());
    } else if ("adamw".equals(kept.get("optimiser"))
        && !own.isAuto(TrainingSettings.LEARNING_RATE)) {
      double rate = Math.min(HIGHEST_RATE, own.get(TrainingSettings.LEARNING_RATE));
      kept.put(TrainingSettings.LEARNING_RATE.name(), Double.toString(rate));
    }
    Settings settings = Settings.of(kept).with(changes.asMap()).validated(family.settings());
    for (String name : changes.asMap().keySet()) {
      String before = kept.get(name);
      boolean differs = before != null && !before.equals(settings.asMap().get(name));
      if (differs && !afresh && !mayChange(family, name)) {
        throw new InputException(
            "the setting '%s' is %s in the model to go on from, and cannot change"
                .formatted(name, before));
      }
    }
    return settings;
  }

  /**
   * The new rows, and then the drawn ones. Unless the fit starts afresh, only new rows are held
   * out, since drawn ones would always favour the weights that drew them.
   *
   * @param remembered how many rows to draw; by default, as many as the model was fitted to
   */
  public Rows rows(
      Table given, OptionalInt remembered, Settings settings, boolean afresh, FitContext context) {
    Binding bound = Binding.of(old.schema(), given).requireValid();
    Table rows = afresh ? bound.all() : withKnownLabels(bound, context.progress());
    int count = remembered.orElse((int) Math.min(oldRows, MOST_DRAWN_CELLS / rows.width()));
    String note = "Going on from a model, with %s and %s drawn from it to stand for its own.";
    String how = afresh ? " The fit starts afresh, to learn any new labels and ranges." : "";
    context.progress().note(note.formatted(Messages.count(rows.rows(), "new row"), count) + how);
    boolean holdsOut =
        !afresh
            && context.validation().isEmpty()
            && rows.rows() >= LEAST_TO_SPLIT
            && !(old instanceof Classifier)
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
  private Table withKnownLabels(Binding bound, Progress progress) {
    for (String line : UnseenLabels.describe(bound, old.snapshot())) {
      progress.note(
          "%s. Its labels are fixed, so those rows are left out; a fit afresh would learn them."
              .formatted(line));
    }
    int[] kept = Vectors.where(bound.rows(), row -> bound.count(row, Binding.Mark.UNSEEN) == 0);
    Refuse.when(kept.length == 0, "no new row has only labels that the model knows; fit afresh");
    return kept.length == bound.rows() ? bound.known() : bound.known().selectRows(kept);
  }

  private Snapshot ofOneClass() {
    return old instanceof Classifier ? old.snapshot().children().get(0) : old.snapshot();
  }

  /** Only the way of training may change, and what may change on any fitted model. */
  private static boolean mayChange(Family family, String name) {
    return Set.of("tolerance", "smoothing", "seconds", "dropout", "method").contains(name)
        || TrainingSettings.ALL.stream().anyMatch(own -> own.name().equals(name))
        || family.settings().stream()
            .anyMatch(own -> own.isAdjustable() && own.name().equals(name));
  }
}
