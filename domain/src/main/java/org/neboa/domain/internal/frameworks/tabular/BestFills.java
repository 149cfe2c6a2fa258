package org.neboa.domain.internal.frameworks.tabular;

import java.util.Arrays;
import java.util.Comparator;
import org.neboa.api.Column;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Rounding;

/** Fills a row's blanks in turn, each with its best guess among what the rules still allow. */
public final class BestFills {
  private BestFills() {}

  /** Whether an extended row's cell is to be filled. */
  public static boolean isOpen(TableCodec codec, double[] row, int column) {
    return Double.isNaN(row[column])
        && (codec.indicator(column) < 0 || row[codec.indicator(column)] != 1);
  }

  /**
   * Labels, and then numbers from the narrowest, so that a rule's last blank can absorb the others'
   * errors.
   */
  public static int[] order(TableCodec codec) {
    return Arrays.stream(codec.ownColumns())
        .mapToObj(codec.columns::get)
        .sorted(Comparator.comparingDouble(each -> each.isLabel() ? 0 : each.range().width()))
        .mapToInt(ColumnCodec::column)
        .toArray();
  }

  /**
   * A label's likeliest value, or a number's mean, rounded as its column is.
   *
   * @param row with the cells that are known or already filled
   */
  public static double best(TableCodec codec, int index, WeightedValues cell, double[] row) {
    Rounding rounding = codec.columns.get(index).rounding();
    Column column = codec.schema.columns().get(index);
    Allowed allowed = codec.allowed(index, row);
    if (allowed.isOneValue()) {
      return rounding.nearest(allowed.low());
    }
    if (column.hasStates() || allowed.test().isPresent()) {
      WeightedValues obeying = cell.among(allowed::contains).orElse(cell);
      return column.hasStates() ? obeying.bestGuess(column) : obeying.quantile(0.5);
    }
    double low = rounding.ceiling(allowed.low());
    double high = rounding.floor(allowed.high());
    double mean = rounding.index(cell.mean());
    return rounding.value(low <= high ? Math.max(low, Math.min(high, mean)) : mean);
  }
}
