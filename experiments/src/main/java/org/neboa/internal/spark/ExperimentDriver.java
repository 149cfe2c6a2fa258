package org.neboa.internal.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.runAsync;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.neboa.api.NeboaException;
import org.neboa.datasets.internal.models.Packing;
import org.neboa.internal.experiment.FitJob;
import org.neboa.internal.experiment.SparkSubmit;

/** The Spark application behind {@code neboa run --spark}: a task for each fit. */
@SuppressWarnings("serial") // Its lambdas for Spark call methods that are not public.
public final class ExperimentDriver {
  /** Each fit is a job of its own, so that its result is kept as soon as it ends. */
  private static final int MOST_JOBS_AT_ONCE = 512;

  private ExperimentDriver() {}

  /** Takes the folder in which the jobs are listed. */
  public static void main(String[] args) {
    Thread watcher = new Thread(ExperimentDriver::exitWithParent);
    watcher.setDaemon(true);
    watcher.start();
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
      run(spark, Path.of(args[0]), news -> out.println(SparkSubmit.ENDED + news));
    }
  }

  private static void exitWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException closed) {
      // A broken pipe also means that the parent has gone.
    }
    System.exit(1);
  }

  /** As {@link org.neboa.internal.experiment.Cluster#run}. */
  public static void run(JavaSparkContext spark, Path folder, Consumer<String> ended) {
    List<FitJob> jobs = FitJob.listedIn(folder);
    Map<String, Broadcast<byte[]>> tables = new HashMap<>();
    for (String name : jobs.stream().flatMap(job -> job.tables().stream()).distinct().toList()) {
      tables.put(name, spark.broadcast(Packing.bytesOf(folder.resolve(name))));
    }
    ExecutorService waiters = Executors.newFixedThreadPool(MOST_JOBS_AT_ONCE);
    try {
      CompletableFuture<?>[] all = new CompletableFuture<?>[jobs.size()];
      Arrays.setAll(
          all, i -> runAsync(() -> ended.accept(run(jobs.get(i), tables, spark, folder)), waiters));
      CompletableFuture.allOf(all).join();
    } finally {
      waiters.shutdownNow();
    }
  }

  /** A job's files, or why there are none. Spark would try a task that throws three more times. */
  private static final class Outcome implements Serializable {
    private static final long serialVersionUID = 1;

    final LinkedHashMap<String, byte[]> files = new LinkedHashMap<>();
    String refusal = "";
  }

  private static String run(
      FitJob job, Map<String, Broadcast<byte[]>> tables, JavaSparkContext spark, Path folder) {
    spark.setJobDescription(job.title());
    Outcome outcome = new Outcome();
    try {
      outcome = spark.parallelize(List.of(0), 1).map(only -> fit(job, tables)).collect().get(0);
    } catch (Exception lost) {
      // Scala throws SparkException without declaring it.
      if (spark.sc().isStopped()) {
        throw lost;
      }
      outcome.refusal = lost.toString();
    }
    FitJob.keep(outcome.files, folder);
    return outcome.refusal.isEmpty()
        ? job.title()
        : "%s failed on the cluster, and will be tried here: %s"
            .formatted(job.title(), outcome.refusal.lines().findFirst().orElseThrow());
  }

  private static Outcome fit(FitJob job, Map<String, Broadcast<byte[]>> tables) {
    Outcome outcome = new Outcome();
    try {
      outcome.files.putAll(
          job.run(name -> requireNonNull(tables.get(name)).value(), TaskContext.get().cpus()));
    } catch (NeboaException refusal) {
      outcome.refusal = String.valueOf(refusal.getMessage());
    }
    return outcome;
  }
}
