package org.neboa.nd4j.internal.plan;

import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits work between the calling thread and helpers from the JVM's common pool. A step has dozens
 * of short parallel sections, and waking a thread takes longer than most of them. So a helper spins
 * briefly, waiting for the next section, before it returns to the pool.
 */
public final class Workers {
  private static final long SPIN_NANOS = 400_000;

  /** The indices from {@code from} (inclusive) to {@code to} (exclusive). */
  public record Range(int from, int to) {
    public int length() {
      return to - from;
    }
  }

  /** Any free thread takes the next part, so the job never waits for a helper to start. */
  private static final class Job {
    final int parts;
    final IntConsumer work;
    final AtomicInteger taken = new AtomicInteger();
    final AtomicInteger done = new AtomicInteger();
    volatile @Nullable Throwable failure;

    Job(int parts, IntConsumer work) {
      this.parts = parts;
      this.work = work;
    }

    void take() {
      for (int part = taken.getAndIncrement(); part < parts; part = taken.getAndIncrement()) {
        try {
          work.accept(part);
        } catch (RuntimeException | Error thrown) {
          failure = thrown;
        } finally {
          done.incrementAndGet();
        }
      }
    }
  }

  private final int threads;
  private final AtomicReference<@Nullable Job> current = new AtomicReference<>();
  private final AtomicInteger helpers = new AtomicInteger();

  public Workers(int threads) {
    this.threads = threads;
  }

  /**
   * Splits {@code length} indices into at most one range per thread. Ranges start at multiples of
   * {@code multiple}, and their mean length is at least {@code minLength} unless there is only one.
   */
  public List<Range> split(int length, int multiple, int minLength) {
    long units = (length + multiple - 1L) / multiple;
    long parts = Math.max(1, Math.min(Math.min(threads, units), length / Math.max(1, minLength)));
    return cut(length, multiple, parts);
  }

  /** Splits into ranges of nearly equal length, which start at multiples of {@code multiple}. */
  public static List<Range> cut(int length, int multiple, long parts) {
    long units = (length + multiple - 1L) / multiple;
    IntUnaryOperator cut = part -> (int) Math.min(length, units * part / parts * multiple);
    return IntStream.range(0, (int) parts)
        .mapToObj(part -> new Range(cut.applyAsInt(part), cut.applyAsInt(part + 1)))
        .toList();
  }

  /** Runs every part and waits for them. If the helpers are busy, the caller runs them all. */
  public <T> void run(List<T> parts, Consumer<T> work) {
    Job job =
        parts.size() == 1 ? null : new Job(parts.size(), part -> work.accept(parts.get(part)));
    if (job == null || !current.compareAndSet(null, job)) {
      parts.forEach(work);
      return;
    }
    try {
      for (int wanted = parts.size() - 1 - helpers.get(); wanted > 0; wanted--) {
        helpers.incrementAndGet();
        ForkJoinPool.commonPool().execute(this::help);
      }
      job.take();
      for (int spins = 1; job.done.get() < job.parts; spins++) {
        pause(spins);
      }
    } finally {
      current.set(null);
    }
    Throwable failure = job.failure;
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }

  private void help() {
    try {
      long idleSince = System.nanoTime();
      for (int spins = 1; System.nanoTime() - idleSince < SPIN_NANOS; spins++) {
        Job job = current.get();
        if (job != null && job.taken.get() < job.parts) {
          job.take();
          idleSince = System.nanoTime();
        }
        pause(spins);
      }
    } finally {
      helpers.decrementAndGet();
    }
  }

  /** Yields now and then, since on a busy machine the awaited thread may need this core. */
  @SuppressWarnings("ThreadPriorityCheck")
  private static void pause(int spins) {
    if (spins % 1024 == 0) {
      Thread.yield();
    } else {
      Thread.onSpinWait();
    }
  }
}
