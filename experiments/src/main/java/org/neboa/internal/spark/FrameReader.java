package org.neboa.internal.spark;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.tables.SpillingReader;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.spill.GrowingColumn;

/**
 * Reads a DataFrame for a fit. Its columns' types are worked out from some of its rows, as a typed
 * file's are, and then widened to hold the others.
 */
@SuppressWarnings("serial") // Its lambdas for Spark call methods that are not public.
final class FrameReader {
  private static final int SURVEYED_CELLS = 300_000;
  private static final int LEAST_SURVEYED_ROWS = 1000;
  private static final int BLOCK_CELLS = 200_000;

  private final JavaRDD<Row> rows;
  private final StructType type;
  private final SparkValues values;

  /** The number of each partition's first row, and then that of all the rows. */
  private final long[] starts;

  FrameReader(Dataset<Row> frame) {
    this.type = frame.schema();
    Arrays.stream(type.fields()).forEach(SparkValues::requireFlat);
    this.rows = frame.javaRDD();
    this.values = SparkValues.of(frame.sparkSession());
    this.starts = starts(rows);
    if (count() == 0) {
      throw new InputException("the DataFrame has no rows");
    }
  }

  static long[] starts(JavaRDD<Row> rows) {
    List<Long> counts =
        rows.mapPartitions(own -> List.of(Streams.stream(own).count()).iterator()).collect();
    long[] starts = new long[counts.size() + 1];
    for (int i = 0; i < counts.size(); i++) {
      starts[i + 1] = starts[i] + counts.get(i);
    }
    return starts;
  }

  long count() {
    return starts[starts.length - 1];
  }

  /** The table of the rows that decide the types. For a small DataFrame, those are all of them. */
  Table survey(TableFormat format, Consumer<String> notes) {
    int most = Math.max(LEAST_SURVEYED_ROWS, SURVEYED_CELLS / type.size());
    // The last row often has the highest identifier, which fresh ones must follow.
    long[] numbers =
        LongStream.concat(
                Arrays.stream(DistributedRows.spread(count(), type.size(), most)),
                LongStream.of(count() - 1))
            .distinct()
            .toArray();
    long[] firsts = starts;
    List<Row> some =
        rows.mapPartitionsWithIndex(
                (partition, own) -> {
                  long[] next = {firsts[partition]};
                  return Iterators.filter(own, row -> Arrays.binarySearch(numbers, next[0]++) >= 0);
                },
                true)
            .collect();
    requireSameRows(some.size() == numbers.length);
    int[] columns = IntStream.range(0, type.size()).toArray();
    return new FrameSource(List.of(type.fieldNames()), columns, some, row -> numbers[row], values)
        .readBy(new TableReader(format, notes));
  }

  static void requireSameRows(boolean same) {
    if (!same) {
      throw new InputException(
          "the DataFrame gave other rows when it was read again; cache it, or write it out first");
    }
  }

  /** All the rows, cached on the executors, under the surveyed columns widened to hold them. */
  DistributedRows read(Schema surveyed, TableFormat format) {
    boolean[] inferred = new boolean[surveyed.width()];
    for (int i = 0; i < inferred.length; i++) {
      inferred[i] = !format.types().containsKey(surveyed.columns().get(i).name());
    }
    Broadcast<SharedTable> first = SharedTable.of(surveyed, rows.context());
    List<GrowingColumn> columns = Growth.columns(surveyed, inferred);
    inTables(
            first,
            tables -> List.of(Growth.of(tables, first.value().schema(), inferred)).iterator())
        .collect()
        .forEach(growth -> growth.applyTo(columns, surveyed));
    Schema schema = SpillingReader.widened(surveyed, columns);
    Broadcast<SharedTable> whole = SharedTable.of(schema, rows.context());
    JavaRDD<Block> blocks =
        inTables(
            whole,
            tables ->
                Iterators.transform(
                    tables,
                    each ->
                        Block.of(
                            each.getKey(),
                            DistributedRows.located(
                                each.getKey(),
                                () -> each.getValue().alignedTo(whole.value().schema())))));
    return new DistributedRows(
        blocks.persist(StorageLevel.MEMORY_AND_DISK()), count(), schema, whole);
  }

  /** Gives work each partition as a series of tables, each with the number of its first row. */
  private <T> JavaRDD<T> inTables(
      Broadcast<SharedTable> schema, FlatMapFunction<Iterator<Map.Entry<Long, Table>>, T> work) {
    StructType frame = type;
    SparkValues converter = values;
    long[] firsts = starts;
    int size = Math.max(1, BLOCK_CELLS / frame.size());
    return rows.mapPartitionsWithIndex(
        (partition, own) -> {
          RowReader reader = new RowReader(frame, schema.value().schema(), "", converter);
          AtomicLong next = new AtomicLong(firsts[partition]);
          return work.call(
              Iterators.transform(
                  Iterators.partition(own, size),
                  some -> {
                    long first = next.getAndAdd(some.size());
                    return Map.entry(first, reader.read(some, first));
                  }));
        },
        true);
  }
}
