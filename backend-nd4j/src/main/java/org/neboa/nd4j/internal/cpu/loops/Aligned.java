package org.neboa.nd4j.internal.cpu.loops;

/**
 * A scratch array, with an index from which vectors do not straddle cache lines. One that does
 * takes twice as long to load or store. Java aligns arrays to 8 bytes only and hides their
 * addresses, so the index is found by timing stores. It never affects a result.
 */
public final class Aligned<A> {
  /** The garbage collector may move the array, so the search, of some 10 microseconds, repeats. */
  private static final long NANOS_BETWEEN_SEARCHES = 20_000_000;

  /** An old array seldom moves, so the wait doubles this often while the index stays the same. */
  private static final int MOST_DOUBLINGS = 4;

  private static final int TIMED_VALUES = 1024;
  private static final int TRIALS = 3;

  public final A array;
  private final ArrayLoops<A> loops;
  private int start;
  private int doublings;
  private long searched = System.nanoTime();

  /** With room for this many values after any start. */
  public Aligned(ArrayLoops<A> loops, int length) {
    this.loops = loops;
    this.array = loops.allocate(Math.max(length, TIMED_VALUES) + loops.lanes());
  }

  /** The index to work from. What the array held may be lost. */
  public int start() {
    if (System.nanoTime() - searched > NANOS_BETWEEN_SEARCHES << doublings) {
      int before = start;
      search();
      doublings = start == before ? Math.min(MOST_DOUBLINGS, doublings + 1) : 0;
    }
    return start;
  }

  private void search() {
    long quickest = Long.MAX_VALUE;
    for (int trial = 0; trial < TRIALS * loops.lanes(); trial++) {
      int candidate = trial % loops.lanes();
      long before = System.nanoTime();
      // Several passes, since some clocks tick only every 100 nanoseconds.
      for (int pass = 0; pass < 4; pass++) {
        loops.clear(array, candidate, TIMED_VALUES);
      }
      searched = System.nanoTime();
      if (searched - before < quickest) {
        quickest = searched - before;
        start = candidate;
      }
    }
  }
}
