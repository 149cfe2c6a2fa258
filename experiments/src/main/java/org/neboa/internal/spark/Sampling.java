package org.neboa.internal.spark;

import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.internal.verbs.SampleVerb;

/** Draws a DataFrame, block by block. A row depends only on the seed and the row's number. */
public final class Sampling {
  private Sampling() {}

  public static Dataset<Row> of(
      ModelFile file,
      long count,
      long seed,
      int partitions,
      List<String> given,
      SparkSession spark) {
    if (count < 0 || partitions < 1) {
      throw new InputException("a sample has 0 or more rows, in 1 or more partitions");
    }
    Schema model = file.model().schema();
    SampleVerb verb = new SampleVerb(given, seed);
    Schema drawn = verb.draw(file.model().context(), given.isEmpty() ? 0 : 1, 0).schema();
    StructType type = new StructType();
    for (int i = 0; i < drawn.width(); i++) {
      Column column = drawn.columns().get(i);
      boolean staysBlank =
          !model.names().contains(column.name()) && column.notation().standIns().isEmpty();
      type =
          type.add(column.name(), staysBlank ? DataTypes.StringType : SparkValues.typeOf(drawn, i));
    }
    int size = SampleVerb.partSize(model);
    Drawing block =
        new Drawing(
            file.broadcast(spark.sparkContext()), verb, count, size, type, SparkValues.of(spark));
    return spark.range(0, count, size, partitions).flatMap(block, Encoders.row(type));
  }

  /** Draws the block that starts at a row. */
  private record Drawing(
      Broadcast<ModelFile> file,
      SampleVerb verb,
      long count,
      int size,
      StructType type,
      SparkValues values)
      implements FlatMapFunction<Long, Row> {
    @Override
    public Iterator<Row> call(Long first) {
      Table rows =
          verb.draw(file.value().model().context(), (int) Math.min(size, count - first), first);
      return IntStream.range(0, rows.rows()).mapToObj(row -> row(rows, row)).iterator();
    }

    private Row row(Table rows, int row) {
      @Nullable Object[] cells = new Object[rows.width()];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = values.value(rows.schema(), i, rows.get(row, i), type.fields()[i].dataType());
      }
      return RowFactory.create(cells);
    }
  }
}
