package org.neboa.nd4j.internal.kernels;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Splits work across the machine's cores, on the JVM's common pool and the calling thread. */
public final class Workers {
  private static final int THREADS = Runtime.getRuntime().availableProcessors();

  /** The indices from {@code from} (inclusive) to {@code to} (exclusive). */
  public record Range(int from, int to) {
    public int length() {
      return to - from;
    }
  }

  private Workers() {}

  /**
   * At most a range for each core, cut at multiples of {@code multiple}, each about {@code least}
   * or longer.
   */
  public static List<Range> split(int length, int multiple, int least) {
    long units = (length + multiple - 1L) / multiple;
    long parts = Math.max(1, Math.min(Math.min(THREADS, units), length / Math.max(1, least)));
    IntUnaryOperator cut = part -> (int) Math.min(length, units * part / parts * multiple);
    return IntStream.range(0, (int) parts)
        .mapToObj(part -> new Range(cut.applyAsInt(part), cut.applyAsInt(part + 1)))
        .toList();
  }

  public static <T> void run(List<T> parts, Consumer<T> work) {
    if (parts.size() == 1) {
      work.accept(parts.get(0));
    } else {
      parts.parallelStream().forEach(work);
    }
  }
}
