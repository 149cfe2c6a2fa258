package org.neboa.internal.bench;

import java.util.List;
import java.util.Locale;

/** Rows per second over several runs. */
public record Rate(double median, double least, double most) {
  static Rate of(List<Double> runs) {
    List<Double> sorted = runs.stream().sorted().toList();
    int last = sorted.size() - 1;
    return new Rate(
        (sorted.get(last / 2) + sorted.get((last + 1) / 2)) / 2, sorted.get(0), sorted.get(last));
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%,.0f (%,.0f to %,.0f)", median, least, most);
  }
}
