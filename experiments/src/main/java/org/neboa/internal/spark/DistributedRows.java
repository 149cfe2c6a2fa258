package org.neboa.internal.spark;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.datasets.internal.models.Packing;
import scala.Tuple2;

/**
 * A table whose rows lie in blocks on the executors, under the schema {@code stored}. Closing it
 * frees them. {@code shown} is {@code schema}, for the executors.
 */
@SuppressWarnings("serial") // Its lambdas for Spark call methods that are not public.
record DistributedRows(
    JavaRDD<Block> blocks,
    long count,
    Schema schema,
    Broadcast<SharedTable> stored,
    Broadcast<SharedTable> shown)
    implements AutoCloseable {
  /** With more partitions than this, their sums are first added in groups, on the executors. */
  private static final int MOST_SUMS_COLLECTED = 32;

  /** Work on one block, given the number of its first row. */
  interface Work<T> extends Serializable {
    T on(Table rows, long first);
  }

  /** A test of a row's number. */
  interface Choice extends LongPredicate, Serializable {}

  /** A table of this shape whose cells are their rows' numbers, cut to a table's largest size. */
  static Table numbered(long count, int width) {
    int rows = (int) Math.min(count, Table.MAX_CELLS / width);
    return Table.computed(
        Schema.real(width), rows, (row, column) -> Math.floor(row * ((double) count / rows)));
  }

  /** The numbers of the rows that {@link Table#spread} takes from a table of this shape. */
  static long[] spread(long count, int width, int most) {
    return numbered(count, width).spread(most).known(0).mapToLong(row -> (long) row).toArray();
  }

  SparkContext spark() {
    return blocks.context();
  }

  /** The same cached rows, which work sees as {@link Table#alignedTo} gives them. */
  DistributedRows alignedTo(Schema target) {
    return new DistributedRows(blocks, count, target, stored, SharedTable.of(target, spark()));
  }

  <T> JavaRDD<T> map(Work<T> work) {
    Broadcast<SharedTable> from = stored;
    Broadcast<SharedTable> to = shown;
    Work<T> aligned = (rows, first) -> work.on(rows.alignedTo(to.value().schema()), first);
    return blocks.map(
        block ->
            RowSubset.located(
                row -> block.first + row,
                () -> aligned.on(block.table(from.value().schema()), block.first)));
  }

  /** Brings some rows to the driver, in order. */
  Table select(Choice chosen) {
    return collect(
        (rows, first) ->
            IntStream.range(0, rows.rows()).filter(row -> chosen.test(first + row)).toArray());
  }

  /** The same, for the rows whose indices work finds in each block. */
  Table collect(Work<int[]> chosen) {
    Work<Block> select = (own, first) -> Block.of(first, own.selectRows(chosen.on(own, first)));
    return Block.joined(map(select).collect()).table(schema);
  }

  /** The sum of every block's arrays. They are added in a fixed order, so a rerun repeats it. */
  Named<Array> sum(Work<Named<Array>> terms) {
    JavaRDD<Map<String, byte[]>> sums = map(terms).mapPartitions(DistributedRows::packedSum);
    if (sums.getNumPartitions() > MOST_SUMS_COLLECTED) {
      int groups = (int) Math.sqrt(sums.getNumPartitions());
      JavaRDD<Tuple2<Integer, Map<String, byte[]>>> numbered =
          sums.mapPartitionsWithIndex(
              (i, own) -> Iterators.transform(own, s -> new Tuple2<>(i, s)), true);
      sums =
          JavaPairRDD.fromJavaRDD(numbered)
              .repartitionAndSortWithinPartitions(new HashPartitioner(groups))
              .values()
              .mapPartitions(own -> packedSum(Iterators.transform(own, Packing::arrays)));
    }
    return sums.collect().stream().map(Packing::arrays).reduce(DistributedRows::plus).orElseThrow();
  }

  private static Iterator<Map<String, byte[]>> packedSum(Iterator<Named<Array>> terms) {
    return Streams.stream(terms).reduce(DistributedRows::plus).map(Packing::pack).stream()
        .iterator();
  }

  private static Named<Array> plus(Named<Array> some, Named<Array> more) {
    return some.mapNamed(
        (name, array) -> {
          double[] sum = array.toDoubles();
          Array other = more.get(name);
          Arrays.setAll(sum, i -> sum[i] + other.get(i));
          return Array.of(array.shape(), sum);
        });
  }

  @Override
  public void close() {
    blocks.unpersist(false);
  }
}
