package org.neboa.internal.spark;

import com.google.common.primitives.Ints;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import org.neboa.Neboa;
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
import org.neboa.api.tensor.Philox;
import org.neboa.domain.TrainingSettings;
import org.neboa.internal.packing.Packing;
import scala.Tuple2;

/**
 * Trains a network across executors by local updates and averaging (McDonald, Hall and Mann 2010).
 * The rows are dealt at random into shards. In each round, each trainer resumes from one checkpoint
 * and makes a pass over a shard, and the mean of their checkpoints is the next. So the optimiser's
 * moments are averaged with the weights, and the learning rate falls once over the whole fit.
 */
@SuppressWarnings("serial") // Its lambdas for Spark call methods that are not public.
final class WeightAveraging implements Estimator {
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

  /** Deals each row, by its number or its subject, to a shard or to validation. */
  private record Deal(long seed, double heldOut, int shards) implements Serializable {
    static final int VALIDATION = -1;

    int placeOf(Table rows, long first, int row) {
      double subject = rows.fingerprints().knownSubject(row);
      long key = Double.isNaN(subject) ? first + row : (long) subject;
      double uniform = (double) (new Philox(seed, key).bits(0) >>> 11) * 0x1p-53;
      return uniform < heldOut ? VALIDATION : (int) ((uniform - heldOut) / (1 - heldOut) * shards);
    }
  }

  private final DistributedRows rows;
  private final Family family;
  private final Settings settings;
  private final int trainers;
  private final Neboa neboa;
  private final double heldOut;

  WeightAveraging(
      DistributedRows rows, Family family, Settings settings, int trainers, Neboa neboa) {
    if (rows.count() < (long) trainers * LEAST_SHARD_ROWS) {
      throw new InputException(
          "%s rows are too few for %s trainers, which need %s each"
              .formatted(rows.count(), trainers, LEAST_SHARD_ROWS));
    }
    this.rows = rows;
    this.family = family;
    this.settings = settings;
    this.trainers = trainers;
    this.neboa = neboa;
    this.heldOut =
        Math.min(settings.get(TrainingSettings.HOLDOUT), MOST_VALIDATED / (double) rows.count());
  }

  /** The rows that no shard has. */
  Table validation() {
    Deal own = new Deal(neboa.configuration().seed(), heldOut, 1);
    return rows.collect(
        (part, first) ->
            IntStream.range(0, part.rows())
                .filter(row -> own.placeOf(part, first, row) == Deal.VALIDATION)
                .toArray());
  }

  @Override
  public Model fit(Table sample, FitContext context) {
    DistributedRows all = rows.alignedTo(sample.schema());
    Table stand = sample;
    Snapshot start = untrained(stand, context);
    for (int i = 0; family instanceof NeedsExtremeRows && i < MOST_SEARCHES_FOR_EXTREMES; i++) {
      Table extreme = unlike(stand, extremeRows(all, start));
      if (extreme.rows() == 0) {
        break;
      }
      stand = stand.followedBy(extreme);
      start = untrained(stand, context);
    }
    Rounds rounds = Rounds.of(start.settings(), settings, rows.count(), sample, trainers);
    context
        .progress()
        .note(
            "Averaging the weights of %s over %s."
                .formatted(
                    Messages.count(trainers, "trainer"), Messages.count(rounds.count(), "round")));
    Settings inRounds = rounds.applyTo(start.settings());
    Named<Array> checkpoint = train(all, rounds, start, context);
    // With every round in its checkpoint, the family has only to make the model.
    Snapshot trained =
        family
            .estimator(inRounds)
            .fit(
                stand,
                context.withStart(start).withCheckpoints(new TrainingRound.OneEpoch(checkpoint)))
            .snapshot();
    return family.restore(
        new Snapshot(
            trained.family(),
            start.settings(),
            trained.schema(),
            trained.arrays(),
            trained.children()));
  }

  /** The first weights, with the columns' encoding and a value for each setting left to auto. */
  private Snapshot untrained(Table sample, FitContext context) {
    return family.estimator(settings).fit(sample, context.withProgress(STOP_AT_ONCE)).snapshot();
  }

  /** The extreme rows among those of each block are the extreme rows of the whole. */
  private Table extremeRows(DistributedRows all, Snapshot model) {
    Broadcast<ModelFile> file = broadcast(model);
    Table found =
        all.collect(
            (part, first) -> {
              Snapshot own = file.value().model().model().snapshot();
              return ((NeedsExtremeRows) ModelFile.neboa().family(own.family()))
                  .extremeRows(own, part);
            });
    return found.selectRows(((NeedsExtremeRows) family).extremeRows(model, found));
  }

  private static Table unlike(Table known, Table candidates) {
    Map<Array, Integer> left = new LinkedHashMap<>();
    IntStream.range(0, candidates.rows())
        .forEach(row -> left.putIfAbsent(Array.vector(candidates.row(row)), row));
    IntStream.range(0, known.rows()).forEach(row -> left.remove(Array.vector(known.row(row))));
    return candidates.selectRows(Ints.toArray(left.values()));
  }

  private Named<Array> train(
      DistributedRows all, Rounds rounds, Snapshot start, FitContext context) {
    Deal deal = new Deal(context.seed(), heldOut, rounds.turns() * trainers);
    JavaRDD<Block> shards = shards(all, deal).persist(StorageLevel.MEMORY_AND_DISK());
    Broadcast<ModelFile> model = broadcast(start);
    Broadcast<SharedTable> validation =
        SharedTable.of(context.validation().orElseThrow(), all.spark());
    Map<String, String> texts = new LinkedHashMap<>(rounds.applyTo(start.settings()).asMap());
    Named<Array> checkpoint = Named.none();
    try {
      for (int round = 0; round < rounds.count(); round++) {
        int first = round % rounds.turns() * trainers;
        Broadcast<Map<String, byte[]>> from =
            JavaSparkContext.fromSparkContext(all.spark()).broadcast(Packing.pack(checkpoint));
        List<Map<String, byte[]>>[] ends =
            shards
                .mapPartitionsWithIndex(
                    new TrainingRound(
                        model, validation, from, texts, context.seed(), trainers, rounds.passes()),
                    true)
                .collectPartitions(IntStream.range(first, first + trainers).toArray());
        checkpoint = mean(Stream.of(ends).map(end -> Packing.arrays(end.get(0))).toList());
        from.destroy();
      }
    } finally {
      shards.unpersist(false);
    }
    return checkpoint;
  }

  /** A partition for each shard, which holds its rows in the DataFrame's order. */
  private static JavaRDD<Block> shards(DistributedRows all, Deal deal) {
    return all.map((rows, first) -> dealt(rows, first, deal))
        .flatMapToPair(List::iterator)
        .partitionBy(new HashPartitioner(deal.shards))
        .values()
        .mapPartitions(pieces -> List.of(Block.joined(() -> pieces)).iterator());
  }

  private static List<Tuple2<Integer, Block>> dealt(Table rows, long first, Deal deal) {
    Map<Integer, List<Integer>> places =
        IntStream.range(0, rows.rows())
            .boxed()
            .collect(Collectors.groupingBy(row -> deal.placeOf(rows, first, row)));
    return places.entrySet().stream()
        .filter(place -> place.getKey() != Deal.VALIDATION)
        .map(
            place ->
                new Tuple2<>(
                    place.getKey(),
                    Block.of(first, rows.selectRows(Ints.toArray(place.getValue())))))
        .toList();
  }

  private static Named<Array> mean(List<Named<Array>> checkpoints) {
    return checkpoints
        .get(0)
        .mapNamed(
            (name, array) -> {
              double[] mean = array.toDoubles();
              for (int n = 2; n <= checkpoints.size(); n++) {
                Array next = checkpoints.get(n - 1).get(name);
                for (int i = 0; i < mean.length; i++) {
                  mean[i] += (next.get(i) - mean[i]) / n;
                }
              }
              return array.type().isFloat()
                  ? Array.of(array.shape(), mean).cast(array.type())
                  : array;
            });
  }

  private Broadcast<ModelFile> broadcast(Snapshot model) {
    return new ModelFile(Packing.pack(neboa.restore(model))).broadcast(rows.spark());
  }
}
