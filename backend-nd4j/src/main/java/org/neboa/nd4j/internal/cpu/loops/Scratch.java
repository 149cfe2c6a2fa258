package org.neboa.nd4j.internal.cpu.loops;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Temporary arrays that a graph's operations share, so that they stay in the cache. Nothing in them
 * survives from one operation to the next.
 */
public final class Scratch<A> {
  private final PrimitiveLoops<A> loops;
  private final Map<List<Integer>, A> arrays = new HashMap<>();

  private final Map<List<Integer>, Aligned<A>> aligned = new HashMap<>();

  public Scratch(PrimitiveLoops<A> loops) {
    this.loops = loops;
  }

  public PrimitiveLoops<A> loops() {
    return loops;
  }

  /** Each thread has a number, and gives different slots to arrays that it uses together. */
  public A array(int thread, int slot, int length) {
    return arrays.computeIfAbsent(List.of(thread, slot, length), key -> loops.allocate(length));
  }

  /** At least this long. Lengths are rounded up to powers of two, so that few arrays serve. */
  public Aligned<A> aligned(int thread, int length) {
    int rounded = Integer.highestOneBit(2 * length - 1);
    return aligned.computeIfAbsent(List.of(thread, rounded), key -> new Aligned<>(loops, rounded));
  }
}
