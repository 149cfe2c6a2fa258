package org.neboa.domain.internal.distributed;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.neboa.api.Checkpoints;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.families.NeedsExtremeRows;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Trains a network by local updates and averaging (McDonald, Hall and Mann 2010). In each round,
 * each trainer resumes from one checkpoint and makes a pass over a shard, and the mean of their
 * checkpoints is the next. So the optimiser's moments are averaged with the weights, and the
 * learning rate falls once over the whole fit.
 */
public record WeightAveraging(Family family, Settings settings, long rows, int trainers) {
  private static final int LEAST_SHARD_ROWS = 200;
  private static final int MOST_VALIDATED = 5000;
  private static final int MOST_SEARCHES_FOR_EXTREMES = 5;

  private static final Progress STOP_AT_ONCE =
      new Progress() {
        @Override
        public boolean wantsToStop() {
          return true;
        }
      };

  /** The machines that hold the rows. */
  public interface Machines {
    /** What {@link NeedsExtremeRows} finds in each part. */
    Table extremeRows(Snapshot model);

    /** Deals the rows at random into a shard for each trainer and turn. */
    Trainers deal(Snapshot start, Rounds rounds);
  }

  /** Closing them frees their shards. */
  public interface Trainers extends AutoCloseable {
    /** Each one's result of {@link #trainOneEpoch} on its shard for this turn. */
    List<Named<Array>> train(int turn, Named<Array> checkpoint);

    @Override
    void close();
  }

  /** Ends a fit from inside its loop, since one that is asked to stop would still make a model. */
  private static final class EpochEnded extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Named<Array> state;

    EpochEnded(Named<Array> state) {
      super(null, null, false, false);
      this.state = state;
    }
  }

  /** Resumes a fit, and ends it when it next saves its state. */
  private record OneEpoch(Named<Array> saved) implements Checkpoints {
    @Override
    public void save(Named<Array> state) {
      throw new EpochEnded(state);
    }
  }

  public WeightAveraging {
    String few = "%s rows are too few for %s trainers, which need %s each";
    boolean areFew = rows < (long) trainers * LEAST_SHARD_ROWS;
    Refuse.when(areFew, few.formatted(rows, trainers, LEAST_SHARD_ROWS));
  }

  /** One trainer's part of a round: some passes over its shard, from a checkpoint to the next. */
  public static Named<Array> trainOneEpoch(
      Estimator estimator, Table shard, int passes, Named<Array> checkpoint, FitContext context) {
    Table.Cells cells = (row, i) -> shard.get(row % shard.rows(), i);
    Table repeated = Table.computed(shard.schema(), passes * shard.rows(), cells);
    try {
      Model model = estimator.fit(repeated, context.withCheckpoints(new OneEpoch(checkpoint)));
      String why = " saves no checkpoint after an epoch, so it cannot be trained in rounds";
      throw new InputException(model.snapshot().family() + why);
    } catch (EpochEnded ended) {
      return ended.state;
    }
  }

  /** The share of the rows that no shard has. */
  public double heldOutShare() {
    return Math.min(settings.get(TrainingSettings.HOLDOUT), MOST_VALIDATED / (double) rows);
  }

  public Model fit(Table sample, Machines machines, FitContext context) {
    Table known = sample;
    Snapshot start = untrained(known, context);
    for (int i = 0; family instanceof NeedsExtremeRows own && i < MOST_SEARCHES_FOR_EXTREMES; i++) {
      // The extreme rows among those of each part are the extreme rows of the whole.
      Table found = machines.extremeRows(start);
      Table extreme = unlike(known, found.selectRows(own.extremeRows(start, found)));
      if (extreme.rows() == 0) {
        break;
      }
      known = known.followedBy(extreme);
      start = untrained(known, context);
    }
    Rounds rounds = Rounds.of(start.settings(), settings, rows, sample, trainers);
    String over =
        Messages.count(trainers, "trainer") + " over " + Messages.count(rounds.count(), "round");
    context.progress().note("Averaging the weights of " + over + ".");
    Named<Array> checkpoint = Named.none();
    try (Trainers all = machines.deal(start, rounds)) {
      for (int round = 0; round < rounds.count(); round++) {
        List<Named<Array>> each = all.train(round % rounds.turns(), checkpoint);
        checkpoint = each.get(0).mapNamed((name, first) -> mean(each, name));
      }
    }
    // With every round in its checkpoint, the family has only to make the model.
    FitContext last = context.withStart(start).withCheckpoints(new OneEpoch(checkpoint));
    Settings own = start.settings();
    Snapshot end = family.estimator(rounds.applyTo(own)).fit(known, last).snapshot();
    return family.restore(
        new Snapshot(end.family(), own, end.schema(), end.arrays(), end.children()));
  }

  /** The first weights, with the columns' encoding and a value for each setting left to auto. */
  private Snapshot untrained(Table sample, FitContext context) {
    return family.estimator(settings).fit(sample, context.withProgress(STOP_AT_ONCE)).snapshot();
  }

  private static Table unlike(Table known, Table candidates) {
    Set<Array> seen = new HashSet<>(Vectors.list(known.rows(), r -> Array.vector(known.row(r))));
    return RowGroups.where(candidates, r -> seen.add(Array.vector(candidates.row(r))));
  }

  private static Array mean(List<Named<Array>> checkpoints, String name) {
    Array first = checkpoints.get(0).get(name);
    double[] mean = first.toDoubles();
    for (int n = 2; n <= checkpoints.size(); n++) {
      Array next = checkpoints.get(n - 1).get(name);
      for (int i = 0; i < mean.length; i++) {
        mean[i] += (next.get(i) - mean[i]) / n;
      }
    }
    return first.type().isFloat() ? Array.of(first.shape(), mean).cast(first.type()) : first;
  }
}
