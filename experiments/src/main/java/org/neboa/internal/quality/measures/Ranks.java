package org.neboa.internal.quality.measures;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.neboa.api.Fingerprints;

/**
 * Puts numbers on a scale from 0 to 1 by their place among some cells: the share of cells below a
 * number, plus half the share equal to it. The scale is linear between the cells' values.
 */
final class Ranks {
  private final double[] values;
  private final double[] ranks;

  Ranks(double[] cells) {
    double[] sorted = Arrays.stream(cells).filter(Double::isFinite).sorted().toArray();
    int[] starts =
        IntStream.rangeClosed(0, sorted.length)
            .filter(i -> i == 0 || i == sorted.length || sorted[i] != sorted[i - 1])
            .toArray();
    values = new double[starts.length - 1];
    ranks = new double[values.length];
    Arrays.setAll(values, i -> sorted[starts[i]]);
    Arrays.setAll(ranks, i -> (starts[i] + starts[i + 1]) / 2.0 / sorted.length);
  }

  double of(double number) {
    int found = Arrays.binarySearch(values, number);
    if (found >= 0) {
      return ranks[found];
    }
    int above = -found - 1;
    if (above == 0 || above == values.length) {
      return above == 0 ? 0 : 1;
    }
    double part = (number - values[above - 1]) / (values[above] - values[above - 1]);
    return ranks[above - 1] + part * (ranks[above] - ranks[above - 1]);
  }

  /**
   * The labels' codes among some cells, commonest first. Ties are shuffled, since low codes are the
   * training rows'.
   */
  static List<Double> commonest(double[] cells) {
    Map<Double, Integer> counts =
        new TreeMap<>(Comparator.comparingLong(code -> Fingerprints.mixed(0, code)));
    Arrays.stream(cells)
        .filter(x -> !Double.isNaN(x))
        .forEach(x -> counts.merge(x, 1, Integer::sum));
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
