package org.neboa.internal.spark;

import com.google.common.collect.Iterators;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.neboa.api.Fingerprints;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.datasets.internal.tables.SpillingReader;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.spill.GrowingColumn;
import org.neboa.internal.spark.DistributedRows.Work;

/**
 * Reads a DataFrame for a fit. Its columns' types are worked out from some of its rows, as a typed
 * file's are, and then widened to hold the others.
 */
@SuppressWarnings("serial") // Its lambdas for Spark call methods that are not public.
final class FrameReader {
  private static final int SURVEYED_CELLS = 300_000;
  private static final int LEAST_SURVEYED_ROWS = 1000;
  private static final int BLOCK_CELLS = 200_000;

  private final NumberedRows rows;
  private final StructType type;
  private final SparkValues values;

  FrameReader(Dataset<Row> frame) {
    this.type = frame.schema();
    Arrays.stream(type.fields()).forEach(SparkValues::requireFlat);
    this.rows = new NumberedRows(frame);
    this.values = SparkValues.of(frame.sparkSession());
    if (count() == 0) {
      throw new InputException("the DataFrame has no rows");
    }
  }

  long count() {
    return rows.count();
  }

  /** The table of the rows that decide the types. For a small DataFrame, those are all of them. */
  Table survey(TableFormat format, Consumer<String> notes) {
    int most = Math.max(LEAST_SURVEYED_ROWS, SURVEYED_CELLS / type.size());
    // The last row often has the highest identifier, which fresh ones must follow.
    LongStream spread = Arrays.stream(DistributedRows.spread(count(), type.size(), most));
    long[] numbers = LongStream.concat(spread, LongStream.of(count() - 1)).distinct().toArray();
    List<Row> some = rows.map((own, first) -> among(numbers, own, new AtomicLong(first))).collect();
    int[] columns = IntStream.range(0, type.size()).toArray();
    return new FrameSource(List.of(type.fieldNames()), columns, some, row -> numbers[row], values)
        .readBy(new TableReader(format, notes));
  }

  private static Iterator<Row> among(long[] numbers, Iterator<Row> rows, AtomicLong next) {
    return Iterators.filter(rows, row -> Arrays.binarySearch(numbers, next.getAndIncrement()) >= 0);
  }

  static void requireSameRows(boolean same) {
    if (!same) {
      throw new InputException(
          "the DataFrame gave other rows, or another order, when it was read again; cache it, or write it out first");
    }
  }

  /** All the rows, cached on the executors, under the surveyed columns widened to hold them. */
  DistributedRows read(Schema surveyed, TableFormat format) {
    Set<String> given = new HashSet<>(format.types().keySet());
    Broadcast<SharedTable> first = SharedTable.of(surveyed, rows.spark());
    List<GrowingColumn> columns = Growth.columns(surveyed, given);
    inTables(first, (table, start) -> table)
        .mapPartitions(all -> List.of(Growth.of(all, first.value().schema(), given)).iterator())
        .collect()
        .forEach(growth -> growth.applyTo(columns, surveyed));
    Schema schema = SpillingReader.widened(surveyed, columns);
    Broadcast<SharedTable> whole = SharedTable.of(schema, rows.spark());
    Work<Block> aligned =
        (table, start) -> {
          Schema to = whole.value().schema();
          return Block.of(start, RowSubset.located(row -> start + row, () -> table.alignedTo(to)));
        };
    JavaRDD<Block> blocks = inTables(whole, aligned).persist(StorageLevel.MEMORY_AND_DISK());
    return new DistributedRows(blocks, count(), schema, whole, whole);
  }

  /** Gives work each partition as a series of tables. */
  private <T> JavaRDD<T> inTables(Broadcast<SharedTable> schema, Work<T> work) {
    StructType frame = type;
    SparkValues converter = values;
    int size = Math.max(1, BLOCK_CELLS / frame.size());
    return rows.map(
        (own, start) -> {
          RowReader reader = new RowReader(frame, schema.value().schema(), "", converter);
          AtomicLong next = new AtomicLong(start);
          List<String> subject = schema.value().schema().layout().subject();
          List<String> names = Stream.of(frame.fieldNames()).map(Cells::toLabel).toList();
          int[] keys = Matching.byName(subject, names);
          return Iterators.transform(
              Iterators.partition(own, size),
              some -> {
                long first = next.getAndAdd(some.size());
                Fingerprints subjects =
                    keys.length == 0
                        ? Fingerprints.NONE
                        : new FrameSource(subject, keys, some, row -> first + row, converter)
                            .subjects();
                return work.on(reader.read(some, first).with(subjects), first);
              });
        });
  }
}
