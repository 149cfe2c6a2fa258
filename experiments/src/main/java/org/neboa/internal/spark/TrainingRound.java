package org.neboa.internal.spark;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.broadcast.Broadcast;
import org.neboa.Neboa;
import org.neboa.api.Checkpoints;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Philox;
import org.neboa.internal.packing.Packing;

/** One trainer's part of a round: some passes over its shard, from a checkpoint to the next. */
record TrainingRound(
    Broadcast<ModelFile> start,
    Broadcast<SharedTable> validation,
    Broadcast<Map<String, byte[]>> checkpoint,
    Map<String, String> settings,
    long seed,
    int trainers,
    int passes)
    implements Function2<Integer, Iterator<Block>, Iterator<Map<String, byte[]>>> {
  /**
   * Ends a fit from inside its loop, since a fit that is asked to stop would still make a model.
   */
  private static final class EpochEnded extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Named<Array> state;

    EpochEnded(Named<Array> state) {
      super(null, null, false, false);
      this.state = state;
    }
  }

  /** Resumes a fit, and ends it when it next saves its state. */
  record OneEpoch(Named<Array> saved) implements Checkpoints {
    @Override
    public void save(Named<Array> state) {
      throw new EpochEnded(state);
    }
  }

  @Override
  public Iterator<Map<String, byte[]>> call(Integer shard, Iterator<Block> blocks) {
    Neboa neboa = ModelFile.neboa();
    Snapshot first = start.value().model().model().snapshot();
    Table held = validation.value().table();
    FitContext context =
        new FitContext(neboa.engine(), new Philox(seed, shard % trainers).bits(1))
            .withValidation(held)
            .withStart(first)
            .withCheckpoints(new OneEpoch(Packing.arrays(checkpoint.value())));
    Table own = blocks.next().table(held.schema());
    Table repeated =
        Table.computed(own.schema(), passes * own.rows(), (row, i) -> own.get(row % own.rows(), i));
    try {
      neboa.family(first.family()).estimator(Settings.of(settings)).fit(repeated, context);
    } catch (EpochEnded ended) {
      return List.of(Packing.pack(ended.state)).iterator();
    }
    throw new InputException(
        first.family() + " saves no checkpoint after an epoch, so it cannot be trained in rounds");
  }
}
