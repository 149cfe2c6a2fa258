package org.neboa.spark;

import com.google.common.primitives.Ints;
import java.util.Optional;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReadable;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.datasets.internal.models.Packing;
import org.neboa.internal.spark.ModelFile;

/**
 * A fitted density as a stage of a Spark ML pipeline. It is sent to the executors once, and each
 * runs it on one engine. A saved stage is a folder whose {@code model.neboa} is an ordinary model
 * file.
 */
public final class NeboaModel extends org.apache.spark.ml.Model<NeboaModel>
    implements NeboaParams<NeboaModel>, DefaultParamsWritable {
  private static final long serialVersionUID = 1;
  private static final String FILE = "/model.neboa";
  private static final long ROWS_IN_A_PARTITION = 1_000_000;

  private final String uid;
  private @Nullable ModelFile file;

  /** For Spark, when it loads the stage. Use {@link #of}, {@link #open} or {@link #load}. */
  public NeboaModel(String uid) {
    this.uid = uid;
    StageParams.setDefaults(this);
  }

  NeboaModel(String uid, ModelFile file) {
    this(uid);
    this.file = file;
  }

  /** A model that was fitted outside Spark. */
  public static NeboaModel of(FittedModel model) {
    return new NeboaModel(new NeboaEstimator().uid(), new ModelFile(Packing.written(model::save)));
  }

  /** Opens a file that {@code neboa fit} wrote, on any file system that Spark can reach. */
  public static NeboaModel open(String path) {
    return new NeboaModel(new NeboaEstimator().uid(), ModelFile.read(path, SparkSession.active()));
  }

  /** Loads a folder that {@link #save} wrote. */
  public static NeboaModel load(String path) {
    return read().load(path);
  }

  public static MLReader<NeboaModel> read() {
    return new MLReader<>() {
      @Override
      public NeboaModel load(String path) {
        NeboaModel model =
            new DefaultParamsReadable<NeboaModel>() {}.read().session(sparkSession()).load(path);
        model.file = ModelFile.read(path + FILE, sparkSession());
        return model;
      }
    };
  }

  @Override
  public MLWriter write() {
    MLWriter ofParams = DefaultParamsWritable.super.write();
    return new MLWriter() {
      @Override
      public void saveImpl(String path) {
        ofParams.session(sparkSession()).saveImpl(path);
        file().write(path + FILE, sparkSession());
      }
    };
  }

  /** The model on the driver, for what the library can do with it besides. */
  public FittedModel fitted() {
    return file().model();
  }

  /** Draws rows with the {@link #seed}, in enough partitions for the cluster and their number. */
  public Dataset<Row> sample(long count, String... given) {
    int cores = SparkSession.active().sparkContext().defaultParallelism();
    return sample(count, Math.max(cores, Ints.saturatedCast(count / ROWS_IN_A_PARTITION)), given);
  }

  /**
   * The rows and their order are the same whatever the partitions.
   *
   * @param given conditions that every row meets, as {@link FittedModel#given} takes them
   */
  public Dataset<Row> sample(long count, int partitions, String... given) {
    return file().sample(count, StageParams.seed(this), partitions, given.clone());
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public Dataset<Row> transform(Dataset<?> dataset) {
    return StageParams.transformation(this).apply(dataset.toDF(), file());
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return StageParams.transformation(this).schema(schema, Optional.of(file()));
  }

  @Override
  public NeboaModel copy(ParamMap extra) {
    return copyValues(new NeboaModel(uid, file()), extra).setParent(parent());
  }

  private ModelFile file() {
    if (file == null) {
      throw new IllegalStateException("this stage has no model; fit, open or load one");
    }
    return file;
  }
}
