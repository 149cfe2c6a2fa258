package org.neboa.internal.spark;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.domain.internal.conditioning.KeyedDraws;

/** Draws a DataFrame, block by block. A row depends only on the seed and the row's number. */
@SuppressWarnings("serial") // Its lambda for Spark calls a method that is not public.
public final class Sampling {
  private Sampling() {}

  public static Dataset<Row> of(
      ModelFile file, long count, long seed, int partitions, String[] given) {
    SparkSession spark = SparkSession.active();
    if (count < 0 || partitions < 1) {
      throw new InputException("a sample has 0 or more rows, in 1 or more partitions");
    }
    Schema model = file.model().schema();
    Schema drawn = file.model().given(given).sample(given.length == 0 ? 0 : 1, seed, 0).schema();
    StructField[] fields = new StructField[drawn.width()];
    for (int i = 0; i < fields.length; i++) {
      Column column = drawn.columns().get(i);
      boolean staysBlank =
          !model.names().contains(column.name()) && column.notation().standIns().isEmpty();
      DataType type = staysBlank ? DataTypes.StringType : SparkValues.typeOf(drawn, i);
      fields[i] = DataTypes.createStructField(column.name(), type, true);
    }
    int size = KeyedDraws.longestBlock(model);
    Broadcast<ModelFile> sent = file.broadcast(spark.sparkContext());
    SparkValues values = SparkValues.of(spark);
    FlatMapFunction<Long, Row> block =
        first -> {
          int wanted = (int) Math.min(size, count - first);
          Table rows = sent.value().model().given(given).sample(wanted, seed, first);
          return IntStream.range(0, wanted).mapToObj(r -> row(rows, r, fields, values)).iterator();
        };
    return spark
        .range(0, count, size, partitions)
        .flatMap(block, Encoders.row(new StructType(fields)));
  }

  private static Row row(Table rows, int row, StructField[] fields, SparkValues values) {
    @Nullable Object[] cells = new Object[fields.length];
    Arrays.setAll(
        cells, i -> values.value(rows.schema(), i, rows.get(row, i), fields[i].dataType()));
    return RowFactory.create(cells);
  }
}
