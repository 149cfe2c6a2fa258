package org.neboa.api.internal;

import static java.util.concurrent.CompletableFuture.supplyAsync;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Threads and a clock (in seconds, from any start) for the domain, which has none of its own. */
public record Workers(int threads, DoubleSupplier clock) {
  public static Workers of(int threads) {
    return new Workers(threads, () -> (double) System.nanoTime() / 1e9);
  }

  /** Does jobs side by side, each on one of the threads, and gives their results in order. */
  public <T> List<T> map(int jobs, IntFunction<T> job) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<CompletableFuture<T>> started =
          IntStream.range(0, jobs).mapToObj(i -> supplyAsync(() -> job.apply(i), pool)).toList();
      return started.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException failure) {
      if (failure.getCause() instanceof Error error) {
        throw error;
      }
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    } finally {
      pool.shutdownNow();
    }
  }
}
