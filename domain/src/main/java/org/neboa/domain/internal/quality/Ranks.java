package org.neboa.domain.internal.quality;

import java.util.Arrays;
import org.neboa.domain.internal.codecs.ValueCounts;

/**
 * Puts numbers on a scale from 0 to 1 by their place among some cells: the share of cells below a
 * number, plus half the share equal to it. The scale is linear between the cells' values.
 */
final class Ranks {
  private final double[] values;
  private final double[] ranks;

  Ranks(ValueCounts cells) {
    values = cells.values;
    ranks = cells.counts.clone();
    Arrays.parallelPrefix(ranks, Double::sum);
    Arrays.setAll(ranks, i -> (ranks[i] - cells.counts[i] / 2) / cells.total);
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
}
