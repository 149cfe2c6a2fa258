package org.neboa.api.tensor;

import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What an adapter implements. Everything else reaches it through an {@link Engine}. */
public interface Backend {
  /** The name that selects this backend in a configuration. */
  String name();

  /** The library underneath and its version. */
  String version();

  /** Where programs run: {@link Device#CPU} or {@link Device#GPU}. */
  Device device();

  /** The kernels that this backend runs faster than their definitions. */
  default Set<Kernel> kernels() {
    return Set.of();
  }

  /**
   * The results of jobs 0 to {@code count - 1}, in order and made as they are needed. A backend may
   * run several jobs at once, each on one thread, instead of splitting every operation among
   * threads.
   */
  default <T> Stream<T> sideBySide(int count, IntFunction<T> job) {
    return IntStream.range(0, count).mapToObj(job);
  }

  /**
   * Whether arrays reach it only by a slow transfer, as they do a GPU. What is carried between
   * steps then stays in it, and so do a fit's rows if they are not too many.
   */
  default boolean hasOwnMemory() {
    return false;
  }

  /** The most rows that it likes to score at once. */
  default int batchRows() {
    return 256;
  }

  /** Moves state into the backend, where it stays between runs. */
  Memory upload(Named<Array> state);

  /** Uploaded state, and the programs that share it. Closing frees both. */
  interface Memory extends AutoCloseable {
    /** Never called by two threads at once, though compiled programs may be running. */
    Program compile(Graph graph);

    Named<Array> download();

    @Override
    void close();
  }

  /** A compiled graph. One without updates must allow many threads to run it at once. */
  @FunctionalInterface
  interface Program {
    Named<Array> run(Named<Array> inputs);
  }
}
