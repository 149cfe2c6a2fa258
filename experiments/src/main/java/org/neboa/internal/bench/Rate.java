package org.neboa.internal.bench;

import java.util.Locale;
import java.util.stream.DoubleStream;
import org.hipparchus.stat.StatUtils;

/** Work done per second: the median, minimum and maximum over several runs. */
record Rate(double median, double min, double max) {
  static Rate of(DoubleStream runs) {
    double[] rates = runs.toArray();
    return new Rate(StatUtils.percentile(rates, 50), StatUtils.min(rates), StatUtils.max(rates));
  }

  @Override
  public String toString() {
    String format = "# (# to #)".replace("#", median < 100 ? "%.1f" : "%,.0f");
    return String.format(Locale.ROOT, format, median, min, max);
  }
}
