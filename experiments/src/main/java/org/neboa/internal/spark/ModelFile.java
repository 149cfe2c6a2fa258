package org.neboa.internal.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.models.Packing;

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
      shared =
          Neboa.open(
              Configuration.defaults().with("threads", threads).withEnvironment(System.getenv()),
              Progress.SILENT);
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
      opened = Packing.read(bytes, neboa()::load);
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
}
