package org.neboa.internal.spark;

import com.google.common.primitives.Ints;
import java.io.Serializable;
import java.util.ArrayList;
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
import org.neboa.api.FitContext;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.families.NeedsExtremeRows;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Philox;
import org.neboa.datasets.internal.models.Packing;
import org.neboa.domain.internal.distributed.Rounds;
import org.neboa.domain.internal.distributed.WeightAveraging;
import scala.Tuple2;

/** The executors as the machines of {@link WeightAveraging}, under the columns that it fits. */
@SuppressWarnings("serial") // Its lambdas for Spark call methods that are not public.
record Shards(WeightAveraging plan, DistributedRows rows, Table validation, Neboa neboa)
    implements WeightAveraging.Machines {
  /** Deals each row, by its number or its subject, to a shard or to validation. */
  private record Deal(long seed, double heldOut, int shards) implements Serializable {
    static final int VALIDATION = -1;

    int placeOf(Table rows, long first, int row) {
      double subject = rows.fingerprints().knownSubject(row);
      long key = Double.isNaN(subject) ? first + row : (long) subject;
      double uniform = (double) (new Philox(seed, key).bits(0) >>> 11) * 0x1p-53;
      return uniform < heldOut ? VALIDATION : (int) ((uniform - heldOut) / (1 - heldOut) * shards);
    }

    List<Tuple2<Integer, Block>> pieces(Table rows, long first) {
      Stream<Integer> all = IntStream.range(0, rows.rows()).boxed();
      Map<Integer, List<Integer>> places =
          all.collect(Collectors.groupingBy(row -> placeOf(rows, first, row)));
      places.remove(VALIDATION);
      List<Tuple2<Integer, Block>> pieces = new ArrayList<>();
      places.forEach(
          (shard, own) ->
              pieces.add(new Tuple2<>(shard, Block.of(first, rows.selectRows(Ints.toArray(own))))));
      return pieces;
    }
  }

  /** What every trainer is told in every round. */
  private record Trainer(
      Broadcast<ModelFile> start,
      Broadcast<SharedTable> validation,
      Map<String, String> settings,
      long seed,
      int count,
      int passes)
      implements Serializable {
    Map<String, byte[]> train(int shard, Block rows, Map<String, byte[]> checkpoint) {
      Neboa neboa = ModelFile.neboa();
      Snapshot first = start.value().model().model().snapshot();
      Table held = validation.value().table();
      long own = new Philox(seed, shard % count).bits(1);
      FitContext context =
          new FitContext(neboa.engine(), own).withValidation(held).withStart(first);
      Estimator estimator = neboa.family(first.family()).estimator(Settings.of(settings));
      return Packing.pack(
          WeightAveraging.trainOneEpoch(
              estimator, rows.table(held.schema()), passes, Packing.arrays(checkpoint), context));
    }
  }

  /** The rows that no shard has. */
  static Table heldOut(WeightAveraging plan, DistributedRows rows, long seed) {
    Deal deal = new Deal(seed, plan.heldOutShare(), 1);
    return rows.collect(
        (part, first) ->
            IntStream.range(0, part.rows())
                .filter(row -> deal.placeOf(part, first, row) == Deal.VALIDATION)
                .toArray());
  }

  @Override
  public Table extremeRows(Snapshot model) {
    Broadcast<ModelFile> file = broadcast(model);
    return rows.collect(
        (part, first) -> {
          Snapshot own = file.value().model().model().snapshot();
          return ((NeedsExtremeRows) ModelFile.neboa().family(own.family())).extremeRows(own, part);
        });
  }

  @Override
  public WeightAveraging.Trainers deal(Snapshot start, Rounds rounds) {
    int count = plan.trainers();
    long seed = neboa.configuration().seed();
    Deal deal = new Deal(seed, plan.heldOutShare(), rounds.turns() * count);
    // A partition for each shard, which holds its rows in the DataFrame's order.
    JavaRDD<Block> shards =
        rows.map(deal::pieces)
            .flatMapToPair(List::iterator)
            .partitionBy(new HashPartitioner(deal.shards))
            .values()
            .mapPartitions(pieces -> List.of(Block.joined(() -> pieces)).iterator())
            .persist(StorageLevel.MEMORY_AND_DISK());
    Map<String, String> settings = new LinkedHashMap<>(rounds.applyTo(start.settings()).asMap());
    Broadcast<SharedTable> held = SharedTable.of(validation, rows.spark());
    Trainer trainer = new Trainer(broadcast(start), held, settings, seed, count, rounds.passes());
    return new WeightAveraging.Trainers() {
      @Override
      public List<Named<Array>> train(int turn, Named<Array> checkpoint) {
        return round(shards, trainer, turn, checkpoint);
      }

      @Override
      public void close() {
        shards.unpersist(false);
      }
    };
  }

  private static List<Named<Array>> round(
      JavaRDD<Block> shards, Trainer trainer, int turn, Named<Array> checkpoint) {
    Broadcast<Map<String, byte[]>> from =
        JavaSparkContext.fromSparkContext(shards.context()).broadcast(Packing.pack(checkpoint));
    int[] own = IntStream.range(turn * trainer.count, (turn + 1) * trainer.count).toArray();
    JavaRDD<Map<String, byte[]>> trained =
        shards.mapPartitionsWithIndex(
            (i, rows) -> List.of(trainer.train(i, rows.next(), from.value())).iterator(), true);
    List<Map<String, byte[]>>[] ends = trained.collectPartitions(own);
    from.destroy();
    return Stream.of(ends).map(end -> Packing.arrays(end.get(0))).toList();
  }

  private Broadcast<ModelFile> broadcast(Snapshot model) {
    return new ModelFile(Packing.written(neboa.restore(model)::save)).broadcast(rows.spark());
  }
}
