package org.neboa.nd4j.internal.plan;

import java.util.List;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits work between the calling thread and helpers from the JVM's common pool. A step has dozens
 * of short parallel sections, and waking a thread takes longer than most of them. So a helper spins
 * briefly, waiting for the next section, before it returns to the pool.
 */
public final class Workers {
  private static final long SPIN_NANOS = 400_000;

  /** How many results each thread makes before the caller takes them. */
  private static final int JOBS_IN_A_ROUND = 8;

  /** The indices from {@code from} (inclusive) to {@code to} (exclusive). */
  public record Range(int from, int to) {
    public int length() {
      return to - from;
    }
  }

  /**
   * Any free thread takes the next part, so the job never waits for a helper to start. The first is
   * always the caller's, whose cache holds the first part of the section before.
   */
  private static final class Job {
    final int parts;
    final IntConsumer work;
    final AtomicInteger taken = new AtomicInteger(1);
    final AtomicInteger done = new AtomicInteger();
    final ConcurrentNavigableMap<Integer, Throwable> failures = new ConcurrentSkipListMap<>();

    Job(int parts, IntConsumer work) {
      this.parts = parts;
      this.work = work;
    }

    void take() {
      for (int part = taken.getAndIncrement(); part < parts; part = taken.getAndIncrement()) {
        run(part);
      }
    }

    void run(int part) {
      try {
        work.accept(part);
      } catch (RuntimeException | Error thrown) {
        failures.put(part, thrown);
      } finally {
        done.incrementAndGet();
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
    return cut(length, multiple, Math.min(threads, length / Math.max(1, minLength)));
  }

  public int threads() {
    return threads;
  }

  /** Ranges of nearly equal length, none longer than {@code maxLength}. */
  public static List<Range> pieces(int length, int maxLength) {
    return cut(length, 1, (length + maxLength - 1L) / maxLength);
  }

  /** Up to so many ranges of nearly equal length, which start at multiples of {@code multiple}. */
  public static List<Range> cut(int length, int multiple, long most) {
    long units = (length + multiple - 1L) / multiple;
    long parts = Math.max(1, Math.min(most, units));
    IntUnaryOperator cut = part -> (int) Math.min(length, units * part / parts * multiple);
    return IntStream.range(0, (int) parts)
        .mapToObj(part -> new Range(cut.applyAsInt(part), cut.applyAsInt(part + 1)))
        .toList();
  }

  /**
   * The jobs' results in order. Each job has one thread, which keeps its data in that core's cache,
   * unless there are too few jobs for the threads. Then they take turns, and each may use them all.
   */
  public <T> Stream<T> map(int count, IntFunction<T> job) {
    if (threads == 1 || count < threads) {
      return IntStream.range(0, count).mapToObj(job);
    }
    List<Range> rounds = cut(count, threads, 1 + (count - 1L) / threads / JOBS_IN_A_ROUND);
    return rounds.stream().flatMap(round -> atOnce(round, job));
  }

  private <T> Stream<T> atOnce(Range jobs, IntFunction<T> job) {
    AtomicReferenceArray<T> results = new AtomicReferenceArray<>(jobs.length());
    runEach(pieces(jobs.length(), 1), i -> results.set(i, job.apply(jobs.from() + i)));
    return IntStream.range(0, jobs.length()).mapToObj(results::get);
  }

  /** Runs every index of every part, as {@link #run} does the parts. */
  public void runEach(List<Range> parts, IntConsumer work) {
    run(parts, part -> IntStream.range(part.from(), part.to()).forEach(work));
  }

  /** Runs every part and waits for them. If the helpers are busy, the caller runs them all. */
  public <T> void run(List<T> parts, Consumer<T> work) {
    Job job =
        parts.size() <= 1 ? null : new Job(parts.size(), part -> work.accept(parts.get(part)));
    if (job == null || !current.compareAndSet(null, job)) {
      parts.forEach(work);
      return;
    }
    try {
      for (int wanted = Math.min(threads, parts.size()) - 1 - helpers.get(); wanted > 0; wanted--) {
        helpers.incrementAndGet();
        ForkJoinPool.commonPool().execute(this::help);
      }
      job.run(0);
      job.take();
      long waitingSince = System.nanoTime();
      for (int spins = 1; job.done.get() < job.parts; spins++) {
        // A long part is waited for asleep, which leaves the core to the compiler.
        if (System.nanoTime() - waitingSince > SPIN_NANOS) {
          LockSupport.parkNanos(SPIN_NANOS / 4);
        }
        pause(spins);
      }
    } finally {
      current.set(null);
    }
    // The first part's, so that which one is reported does not depend on the threads.
    Throwable failure = job.failures.isEmpty() ? null : job.failures.firstEntry().getValue();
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
