package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.domain.internal.math.Vectors;

/**
 * A column of bits has both of its values whatever the rows hold, so a rare one cannot be left out
 * as a label is. The model is instead fitted as if nobody held it.
 */
final class RareBits {
  private RareBits() {}

  /** Puts the other value in place of each that too few subjects hold in these rows. */
  static UnaryOperator<Table> hiding(Table all, int least) {
    double[] only = Vectors.filled(all.width(), Double.NaN);
    for (int i = 0; i < only.length; i++) {
      Column column = all.schema().columns().get(i);
      if (column.hasStates() && !RareLabels.areText(column)) {
        boolean[] shared = Subjects.share(all, i, least);
        only[i] = shared[0] == shared[1] || least == 1 ? Double.NaN : shared[0] ? 0 : 1;
      }
    }
    if (Arrays.stream(only).allMatch(Double::isNaN)) {
      return rows -> rows;
    }
    return rows ->
        Table.computed(
                rows.schema(),
                rows.rows(),
                (row, i) -> Double.isNaN(only[i] + rows.get(row, i)) ? rows.get(row, i) : only[i])
            .with(rows.fingerprints());
  }
}
