package org.neboa.internal.spark;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ObjectArrays;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.neboa.api.tensor.Philox;

/** A DataFrame's rows with fixed numbers. The first reading counts them, and checks the others. */
@SuppressWarnings("serial") // Its lambdas for Spark call methods that are not public.
final class NumberedRows {
  /** The columns that tell rows apart, and whether their order must repeat too. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Check(int[] columns, boolean ofOrder) implements Serializable {
    /** Adds a row to a partition's count and checksum. */
    void add(Row row, long[] sums) {
      Object[] cells = new Object[columns.length];
      Arrays.setAll(cells, i -> row.get(columns[i]));
      sums[1] += new Philox(ofOrder ? sums[0] : 0, Arrays.hashCode(cells)).bits(0);
      sums[0]++;
    }
  }

  private final JavaRDD<Row> rows;
  private final Check check;
  private final long[][] expected;

  /** The number of each partition's first row, and then that of all the rows. */
  private final long[] starts;

  NumberedRows(Dataset<Row> frame) {
    StructType type = frame.schema();
    // Other values, such as arrays of bytes, may hash differently at each reading.
    IntStream columns = IntStream.range(0, type.size());
    int[] flat = columns.filter(i -> SparkValues.isFlat(type.fields()[i].dataType())).toArray();
    boolean isShuffled = isShuffled(frame.rdd());
    // Unlike the plan's tree, its text also shows how a cached DataFrame was made.
    String plan = isShuffled ? frame.queryExecution().stringWithStats() : "";
    boolean isSorted = plan.split("== Physical Plan", 2)[0].contains("Sort [");
    rows = isShuffled && !isSorted ? byContent(frame, flat) : frame.javaRDD();
    // The user's own order is kept, although its ties may come either way.
    Check own = new Check(flat, !isSorted);
    check = own;
    expected =
        rows.mapPartitions(
                all -> {
                  long[] sums = new long[2];
                  all.forEachRemaining(row -> own.add(row, sums));
                  return List.of(sums).iterator();
                })
            .collect()
            .toArray(long[][]::new);
    starts = new long[expected.length + 1];
    for (int i = 0; i < expected.length; i++) {
      starts[i + 1] = starts[i] + expected[i][0];
    }
  }

  long count() {
    return starts[starts.length - 1];
  }

  SparkContext spark() {
    return rows.context();
  }

  /** Gives work each partition, with the number of its first row. */
  <T> JavaRDD<T> map(Function2<Iterator<Row>, Long, Iterator<T>> work) {
    long[] firsts = starts;
    long[][] all = expected;
    Check own = check;
    return rows.mapPartitionsWithIndex(
        (i, some) -> work.call(checked(some, own, all[i]), firsts[i]), true);
  }

  /** Names for columns by their place, since their own may repeat. */
  static StructType byPosition(StructType type) {
    StructType named = new StructType();
    for (StructField field : type.fields()) {
      named = named.add("c" + named.size(), field.dataType(), field.nullable());
    }
    return named;
  }

  private static boolean isShuffled(RDD<?> rows) {
    return rows.dependencies()
        .exists(from -> from instanceof ShuffleDependency || isShuffled(from.rdd()));
  }

  /** After a shuffle, a partition's rows come in whichever order the network brings them. */
  private static JavaRDD<Row> byContent(Dataset<Row> frame, int[] flat) {
    Column[] cells =
        IntStream.of(flat).mapToObj(i -> functions.col("c" + i)).toArray(Column[]::new);
    // The hash skips nulls, so the cells themselves break its ties.
    Column hash = functions.xxhash64(ObjectArrays.concat(functions.lit(0), cells));
    StructType type = byPosition(frame.schema());
    Dataset<Row> renamed = frame.sparkSession().createDataFrame(frame.javaRDD(), type);
    return renamed.sortWithinPartitions(ObjectArrays.concat(hash, cells)).javaRDD();
  }

  private static Iterator<Row> checked(Iterator<Row> rows, Check check, long[] expected) {
    long[] sums = new long[2];
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Row computeNext() {
        if (!rows.hasNext()) {
          FrameReader.requireSameRows(Arrays.equals(sums, expected));
          return endOfData();
        }
        Row row = rows.next();
        check.add(row, sums);
        return row;
      }
    };
  }
}
