package org.neboa.internal.bench;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.hipparchus.stat.StatUtils;

/** Work done per second: the median, minimum and maximum over several runs. */
public record Rate(double median, double min, double max) {
  /** Short work is repeated until a run lasts this long. */
  private static final long MIN_NANOS = 500_000_000;

  static Rate of(List<Double> runs) {
    double[] rates = Doubles.toArray(runs);
    return new Rate(StatUtils.percentile(rates, 50), Doubles.min(rates), Doubles.max(rates));
  }

  /** The first two runs only warm up. */
  static Rate timing(double amount, int repeats, Runnable work) {
    List<Double> runs = new ArrayList<>();
    while (runs.size() < repeats + 2) {
      long start = System.nanoTime();
      int calls = 0;
      do {
        work.run();
        calls++;
      } while (System.nanoTime() - start < MIN_NANOS);
      runs.add(amount * calls * 1e9 / (System.nanoTime() - start));
    }
    return of(runs.subList(2, runs.size()));
  }

  @Override
  public String toString() {
    String number = median < 100 ? "%.1f" : "%,.0f";
    return String.format(
        Locale.ROOT, number + " (" + number + " to " + number + ")", median, min, max);
  }
}
