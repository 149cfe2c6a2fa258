package org.neboa.internal.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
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
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.models.Packing;
import org.neboa.domain.internal.conditioning.KeyedDraws;

/** A model's file as Spark ships it. Each process that receives it opens it once. */
public final class ModelFile implements Serializable {
  private static final long serialVersionUID = 1;

  private static @Nullable Neboa shared;

  private final byte[] bytes;
  private transient @Nullable FittedModel opened;
  private transient @Nullable SparkContext sentBy;
  private transient @Nullable Broadcast<ModelFile> sent;

  public ModelFile(byte[] bytes) {
    this.bytes = bytes;
  }

  /** This process's one engine. Each task may use as many threads as Spark gave it cores. */
  public static synchronized Neboa neboa() {
    if (shared == null) {
      TaskContext task = TaskContext.get();
      int threads = task != null ? task.cpus() : new SparkConf().getInt("spark.task.cpus", 1);
      Configuration usual = Configuration.defaults().with("threads", threads);
      shared = Neboa.open(usual.withEnvironment(System.getenv()), Progress.SILENT);
    }
    return shared;
  }

  /** Reads from any file system that Spark can reach. */
  public static ModelFile read(String place, SparkSession spark) {
    Path path = new Path(place);
    try (InputStream in =
        path.getFileSystem(spark.sparkContext().hadoopConfiguration()).open(path)) {
      ModelFile file = new ModelFile(in.readAllBytes());
      file.model();
      return file;
    } catch (IOException failure) {
      throw FileErrors.unreadable(place, failure);
    } catch (InputException fault) {
      throw fault.at(place);
    }
  }

  public void write(String place, SparkSession spark) {
    Path path = new Path(place);
    try (OutputStream out =
        path.getFileSystem(spark.sparkContext().hadoopConfiguration()).create(path, false)) {
      out.write(bytes);
    } catch (IOException failure) {
      throw new NeboaException(
          place + ": cannot be written: " + FileErrors.reason(failure), failure);
    }
  }

  public synchronized FittedModel model() {
    if (opened == null) {
      FittedModel read = Packing.read(bytes, neboa()::load);
      Sequences.refuse(read.model(), "Spark");
      opened = read;
    }
    return opened;
  }

  /** Sent to the executors once, however many DataFrames use it. */
  public synchronized Broadcast<ModelFile> broadcast(SparkContext spark) {
    if (sent == null || !spark.equals(sentBy)) {
      sent = JavaSparkContext.fromSparkContext(spark).broadcast(new ModelFile(bytes));
      sentBy = spark;
    }
    return sent;
  }

  /** Draws a DataFrame, block by block. A row depends only on the seed and the row's number. */
  @SuppressWarnings("serial") // Its lambda for Spark calls a method that is not public.
  public Dataset<Row> sample(long count, long seed, int partitions, String[] given) {
    SparkSession spark = SparkSession.active();
    if (count < 0 || partitions < 1) {
      throw new InputException("a sample has 0 or more rows, in 1 or more partitions");
    }
    Schema own = model().schema();
    Schema drawn = model().given(given).sample(given.length == 0 ? 0 : 1, seed, 0).schema();
    StructField[] fields = new StructField[drawn.width()];
    for (int i = 0; i < fields.length; i++) {
      Column column = drawn.columns().get(i);
      boolean staysBlank =
          !own.names().contains(column.name()) && column.notation().standIns().isEmpty();
      DataType type = staysBlank ? DataTypes.StringType : SparkValues.typeOf(drawn, i);
      fields[i] = DataTypes.createStructField(column.name(), type, true);
    }
    int size = KeyedDraws.longestBlock(own);
    Broadcast<ModelFile> file = broadcast(spark.sparkContext());
    SparkValues values = SparkValues.of(spark);
    FlatMapFunction<Long, Row> block =
        first -> {
          int wanted = (int) Math.min(size, count - first);
          Table rows = file.value().model().given(given).sample(wanted, seed, first);
          return IntStream.range(0, wanted).mapToObj(r -> row(rows, r, fields, values)).iterator();
        };
    StructType type = new StructType(fields);
    return spark.range(0, count, size, partitions).flatMap(block, Encoders.row(type));
  }

  private static Row row(Table rows, int row, StructField[] fields, SparkValues values) {
    @Nullable Object[] cells = new Object[fields.length];
    Arrays.setAll(
        cells, i -> values.value(rows.schema(), i, rows.get(row, i), fields[i].dataType()));
    return RowFactory.create(cells);
  }
}
