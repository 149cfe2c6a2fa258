package org.neboa.domain.internal.distributed;

import com.google.common.primitives.Ints;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.TrainingSettings;

/**
 * How a fit's updates are divided among rounds of averaging.
 *
 * @param turns how many shards each trainer has, which it takes in turn
 * @param passes over its shard in one round
 * @param rate the trainers' learning rate
 */
public record Rounds(int count, int turns, int passes, double rate) {
  private static final int MOST_ROUND_ROWS = 50_000;
  private static final int MOST_SHARD_CELLS = 5_000_000;

  /** A round has a cost of its own, so small shards are passed over again to leave this many. */
  private static final int ENOUGH_ROUNDS = 20;

  /** Averaging makes up for fewer updates only in a long fit, so only later ones are shared. */
  private static final int UNSHARED_UPDATES = 10_000;

  /** From the settings that {@code suited} the sample, with none left to auto, and the user's. */
  static Rounds of(Settings suited, Settings given, long rows, Table sample, int trainers) {
    double alone = rowsSeenAlone(suited, given, rows, sample.rows());
    double unshared = (double) UNSHARED_UPDATES * suited.get(TrainingSettings.BATCH);
    double seen = Math.max(alone / trainers, Math.min(alone, unshared));
    double own = (double) rows / trainers;
    int turns = (int) Math.ceil(own / Math.min(MOST_ROUND_ROWS, MOST_SHARD_CELLS / sample.width()));
    double shard = own / turns;
    int passes = (int) Math.max(1, Math.min(MOST_ROUND_ROWS, seen / ENOUGH_ROUNDS) / shard);
    // A mean of n steps is as steady as one step on n batches, which takes sqrt(n) times the rate.
    double rate = suited.get(TrainingSettings.LEARNING_RATE) * Math.sqrt(alone / seen);
    return new Rounds(
        (int) Math.max(turns, Math.round(seen / shard / passes)), turns, passes, rate);
  }

  /** About how many rows one machine would train on, over all its epochs. */
  private static double rowsSeenAlone(Settings suited, Settings given, long rows, int sampled) {
    double epochs = suited.get(TrainingSettings.EPOCHS);
    if (!given.isAuto(TrainingSettings.EPOCHS)) {
      return epochs * (double) rows;
    }
    // A family with a budget in seconds makes as many updates whatever the rows.
    boolean timed = given.asMap().containsKey("seconds");
    double usual = timed ? 1 : TrainingSettings.usualEpochs(suited, Ints.saturatedCast(rows));
    return Math.max(epochs * sampled, usual * (double) rows);
  }

  /** To a trainer, each round is an epoch. */
  public Settings applyTo(Settings settings) {
    return settings
        .with(TrainingSettings.EPOCHS.name(), count)
        .with(TrainingSettings.PATIENCE.name(), count)
        .with(TrainingSettings.LEARNING_RATE.name(), rate);
  }
}
