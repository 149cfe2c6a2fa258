package org.neboa.api;

/** Receives notes and progress from long work. Every method does nothing unless overridden. */
public interface Progress {
  Progress SILENT = new Progress() {};

  /** Something the user should know, as one sentence. */
  default void note(String message) {}

  /** Called on the thread that fits, which waits for it. */
  default void epoch(Epoch ended) {}

  /** A fit has ended. If it was resumed, the curve includes the earlier epochs. */
  default void learned(LearningCurve curve) {}

  /**
   * Once this is true, training ends soon with the best model so far. Its checkpoint can still be
   * resumed.
   */
  default boolean wantsToStop() {
    return false;
  }

  /**
   * Called between the steps of a computation, on whichever thread takes them. An exception from it
   * abandons the work, and leaves models and the engine fit for more.
   */
  default void checkCancelled() {}

  /** Starts work that takes at most this many steps. */
  default Task begin(String title, long steps) {
    return new Task() {};
  }

  /** Work under way. */
  interface Task extends AutoCloseable {
    default void advance(long steps) {}

    /** Marks the end of a stage, such as an epoch, with its figures. */
    default void milestone(String status) {}

    @Override
    default void close() {}
  }
}
