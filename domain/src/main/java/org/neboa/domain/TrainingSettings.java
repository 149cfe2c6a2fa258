package org.neboa.domain;

import java.util.List;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;

/** The settings of the training loop, which every family trained by gradient shares. */
public final class TrainingSettings {
  public static final Setting<Integer> EPOCHS =
      Setting.integer("epochs", 1, 1_000_000, "most passes over the training rows");
  public static final Setting<Integer> BATCH =
      Setting.integer("batch", 1, 1_000_000, "rows per update");
  public static final Setting<Double> LEARNING_RATE =
      Setting.positive("learning-rate", "the highest rate, which the schedule lowers");
  public static final Setting<Double> WEIGHT_DECAY =
      Setting.nonNegative("weight-decay", "each update shrinks matrices by rate x this");

  public static final Setting<Double> L1 =
      Setting.nonNegative(
          "l1", "adds this times the magnitudes of the matrices to the training loss");
  public static final Setting<Double> L2 =
      Setting.nonNegative(
          "l2", "adds this times half the squares of the matrices to the training loss");

  public static final Setting<Double> AVERAGING =
      Setting.share(
              "averaging",
              "the weights kept are their mean over about this latest share of the updates")
          .byDefault(0.0);

  /** Off by default. A family changes that with {@code settings.suggest}. */
  public static final Setting<Double> WARM_UP =
      Setting.share("warm-up", "the first share of the updates, over which the rate rises from 0");

  /** Off by default. A family changes that with {@code settings.suggest}. */
  public static final Setting<Double> CLIP_NORM =
      Setting.nonNegative(
          "clip-norm", "a longer gradient is scaled down to this length; 0 is no limit");

  public static final Setting<Optimiser> OPTIMISER =
      Setting.choice("optimiser", List.of(Optimiser.values()), "the update rule")
          .byDefault(Optimiser.ADAMW);
  static final Setting<Schedule> TYPED_SCHEDULE =
      Setting.choice(
          "schedule", List.of(Schedule.values()), "how the rate falls to 0 over the epochs");

  /** Takes {@code constant}, {@code linear}, {@code quadratic} or {@code cosine}. */
  public static final Setting<?> SCHEDULE = TYPED_SCHEDULE;

  public static final Setting<Integer> PATIENCE =
      Setting.integer(
          "patience", 1, 1_000_000, "epochs without a better validation figure before stopping");

  /** A family that has this setting holds out the rows that {@link Split#of} does. */
  public static final Setting<Double> HOLDOUT =
      Setting.real(
              "holdout",
              share -> share > 0 && share < 1,
              "between 0 and 1",
              "share of rows held out when no validation data is given")
          .byDefault(0.1);

  public static final List<Setting<?>> ALL =
      BaseFamily.joined(
          List.of(EPOCHS, BATCH, LEARNING_RATE, SCHEDULE, WARM_UP, CLIP_NORM, OPTIMISER),
          List.of(WEIGHT_DECAY, L1, L2, AVERAGING, PATIENCE, HOLDOUT));

  /** A small table needs many epochs to make this many updates. */
  private static final int LEAST_UPDATES = 4000;

  /** A large table gets fewer epochs than usual: enough to see about this many rows. */
  private static final double ENOUGH_ROWS = 20_000_000;

  private TrainingSettings() {}

  /** For a {@link Table#isLarge large} table, suggests fewer epochs than usual. */
  public static Settings withFewerEpochsIfLarge(Settings settings, Table train) {
    long epochs = Math.max(1, Math.min(20, Math.round(ENOUGH_ROWS / train.rows())));
    return train.isLarge() ? settings.suggest(EPOCHS, epochs) : settings;
  }

  /** Enough epochs for a few thousand updates, and at least 20. The batch must have a value. */
  public static int usualEpochs(Settings settings, int rows) {
    int updatesPerEpoch = (rows - 1) / settings.get(BATCH) + 1;
    return Math.max(20, Math.min(2000, LEAST_UPDATES / updatesPerEpoch));
  }

  /** A weight decay of {@code slope} times the columns over the rows, from {@code least} to 2. */
  public static double usualDecay(double least, double slope, Table train) {
    return Math.max(
        least, Math.min(2, Math.round(100 * slope * train.width() / train.rows()) / 100.0));
  }

  /** Gives its usual value to each {@code auto} setting. Warm-up and clipping stay off. */
  public static Settings complete(Settings settings, int rows) {
    Settings batched = settings.suggest(BATCH, 100);
    Settings timed = batched.suggest(EPOCHS, usualEpochs(batched, rows));
    Settings patient = timed.suggest(PATIENCE, Math.max(10, timed.get(EPOCHS) / 4));
    Settings paced = patient.suggest(LEARNING_RATE, 0.005).suggest(SCHEDULE, Schedule.LINEAR);
    return paced.suggest(WEIGHT_DECAY, 0.01).suggest(L1, 0).suggest(L2, 0);
  }

  /** The same, for a family that gains most as the rate falls, and so runs to its last epoch. */
  public static Settings completeWithoutStopping(Settings settings, int rows) {
    return complete(settings.suggest(PATIENCE, complete(settings, rows).get(EPOCHS)), rows);
  }
}
