package org.neboa.nd4j.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WorkersTest {
  private static final List<Integer> PARTS = List.of(0, 1, 2, 3);

  private final Workers workers = new Workers(4);

  @Test
  void rangesCoverEveryIndexOnceAndStartAtMultiples() {
    Random random = new Random(0);
    for (int trial = 0; trial < 1000; trial++) {
      int length = trial == 0 ? Integer.MAX_VALUE : 1 + random.nextInt(300);
      int multiple = 1 + random.nextInt(20);
      int minLength = random.nextInt(100);
      List<Workers.Range> ranges = workers.split(length, multiple, minLength);
      assertThat(ranges).hasSizeBetween(1, 4);
      assertThat(ranges.size() == 1 || length / ranges.size() >= minLength).isTrue();
      int next = 0;
      for (Workers.Range range : ranges) {
        assertThat(range.from()).isEqualTo(next).isLessThan(range.to());
        assertThat(range.from() % multiple).isZero();
        next = range.to();
      }
      assertThat(next).isEqualTo(length);
    }
    assertThat(workers.split(100, 1, 25))
        .extracting(Workers.Range::length)
        .containsExactly(25, 25, 25, 25);
  }

  @Test
  void twoPartsRunAtTheSameTime() {
    Phaser meeting = new Phaser(2);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    workers.run(
        List.of(0, 1),
        part -> {
          threads.add(Thread.currentThread());
          meeting.arriveAndAwaitAdvance();
        });
    assertThat(threads).hasSize(2).contains(Thread.currentThread());
  }

  @Test
  void eachPartRunsOnceWhenCallersOverlapOrNest() {
    Runnable caller =
        () -> {
          for (int round = 0; round < 200; round++) {
            AtomicIntegerArray runs = new AtomicIntegerArray(16);
            workers.run(PARTS, i -> workers.run(PARTS, j -> runs.incrementAndGet(4 * i + j)));
            assertThat(IntStream.range(0, 16).map(runs::get)).containsOnly(1);
          }
        };
    CompletableFuture<Void> other =
        CompletableFuture.runAsync(caller, task -> new Thread(task).start());
    caller.run();
    other.join();
  }

  @Test
  void jobsGiveTheirResultsInOrderAndTheFirstFailure() {
    for (int count : new int[] {0, 3, 4, 33, 500}) {
      assertThat(workers.map(count, job -> job).toList())
          .isEqualTo(IntStream.range(0, count).boxed().toList());
    }
    IntFunction<Integer> failsLate =
        job -> {
          if (job >= 70) {
            throw new IllegalStateException("job " + job);
          }
          return job;
        };
    assertThatThrownBy(() -> workers.map(100, failsLate).toList()).hasMessage("job 70");
  }

  @Test
  void aFailureReachesTheCallerAfterTheOtherPartsFinish() {
    RuntimeException failure = new IllegalStateException();
    Set<Integer> finished = ConcurrentHashMap.newKeySet();
    Consumer<Integer> work =
        part -> {
          if (part == 1) {
            throw failure;
          }
          finished.add(part);
        };
    assertThatThrownBy(() -> workers.run(PARTS, work)).isSameAs(failure);
    assertThat(finished).containsExactlyInAnyOrder(0, 2, 3);
    workers.run(PARTS, finished::add);
    assertThat(finished).containsAll(PARTS);
  }
}
