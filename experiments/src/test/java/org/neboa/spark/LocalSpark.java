package org.neboa.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;

/** The one session that Spark's tests share, on loopback, and the rows that they use. */
final class LocalSpark {
  static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.ui.enabled", false)
          .config("spark.log.level", "OFF")
          .config("spark.sql.shuffle.partitions", 2)
          .config("spark.sql.session.timeZone", "UTC")
          .getOrCreate();

  static final Neboa NEBOA = Neboa.open(Configuration.defaults(), Progress.SILENT);

  private LocalSpark() {}

  static Dataset<Row> frame(String columns, List<Row> rows, int partitions) {
    return SPARK.createDataFrame(
        JavaSparkContext.fromSparkContext(SPARK.sparkContext()).parallelize(rows, partitions),
        StructType.fromDDL(columns));
  }

  static List<Row> rows(int count, BiFunction<Integer, Random, Object[]> cells) {
    Random random = new Random(count);
    return IntStream.range(0, count)
        .mapToObj(row -> RowFactory.create(cells.apply(row, random)))
        .toList();
  }

  /** The same rows as one machine reads them, from CSV. */
  static Table table(String columns, List<Row> rows) {
    String text =
        String.join(",", StructType.fromDDL(columns).fieldNames())
            + rows.stream()
                .map(
                    row ->
                        "\n"
                            + row.mkString(",")
                                .replace("null", "")
                                .replaceAll("(:\\d\\d)\\.0\\b", "$1"))
                .collect(Collectors.joining());
    return NEBOA.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "rows", TableFormat.DETECTED);
  }

  static double[] numbers(Dataset<Row> frame, String column) {
    return frame.collectAsList().stream().mapToDouble(row -> row.<Double>getAs(column)).toArray();
  }
}
