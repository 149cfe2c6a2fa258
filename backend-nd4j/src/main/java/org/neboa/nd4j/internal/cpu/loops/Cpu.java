package org.neboa.nd4j.internal.cpu.loops;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.tensor.DType;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * What a graph's operations on one type share: the loops, the threads, and scratch arrays, which so
 * stay in the cache. Nothing in those survives from one operation to the next.
 */
public final class Cpu<A> {
  public final DType type;
  public final PrimitiveLoops<A> loops;
  public final Workers workers;
  private final Map<List<Integer>, A> arrays = new HashMap<>();
  private final Map<List<Integer>, Aligned<A>> aligned = new HashMap<>();

  public Cpu(DType type, Workers workers) {
    this.type = type;
    this.loops = Simd.instance(PrimitiveLoops.class, type);
    this.workers = workers;
  }

  /** Each thread has a number, and gives different slots to arrays that it uses together. */
  public A scratch(int thread, int slot, int length) {
    return arrays.computeIfAbsent(List.of(thread, slot, length), key -> loops.allocate(length));
  }

  /** At least this long. Lengths are rounded up to powers of two, so that few arrays serve. */
  public Aligned<A> aligned(int thread, int length) {
    int rounded = Integer.highestOneBit(2 * length - 1);
    return aligned.computeIfAbsent(List.of(thread, rounded), key -> new Aligned<>(loops, rounded));
  }
}
