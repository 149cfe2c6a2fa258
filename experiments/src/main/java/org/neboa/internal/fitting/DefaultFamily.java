package org.neboa.internal.fitting;

import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.internal.config.Families;

/** The family that is fitted when none is named, and why. */
public record DefaultFamily(String name, String reason) {
  private static final int MANY_ROWS = 1000;
  private static final int MANY_BITS = 16;
  private static final DefaultFamily TABLE =
      new DefaultFamily("table", "it keeps the columns' rounding, bounds, blanks and rules");

  public static DefaultFamily of(Table rows, Settings settings, Families families) {
    if (rows.schema().isSequential()) {
      DefaultFamily own =
          rows.schema().allAre(Column.Type.BINARY) && rows.width() >= MANY_BITS && !rows.hasBlanks()
              ? new DefaultFamily("rnn-nade", "the sequences are of many bits")
              : new DefaultFamily(
                  "forest", "on sequences it nearly equals table, in a quarter of the time");
      return own.takes(settings, families) ? own : TABLE;
    }
    DefaultFamily other = withoutTable(rows);
    if (rows.schema().inputs().length > 0 && !other.name.equals("nade")) {
      return TABLE;
    }
    if (ColumnTypes.isWideAndBinary(rows.schema())) {
      return other;
    }
    return TABLE.takes(settings, families) || !other.takes(settings, families)
        ? TABLE
        : new DefaultFamily(other.name, "these settings are its own");
  }

  /** The choice for settings that {@code table} does not take. */
  private static DefaultFamily withoutTable(Table rows) {
    if (ColumnTypes.isWideAndBinary(rows.schema()) && !rows.hasBlanks()) {
      return new DefaultFamily(
          "nade",
          "the columns are many, binary and complete, and it is the fastest exact model of those");
    }
    if (!rows.schema().allAre(Column.Type.REAL)) {
      return new DefaultFamily(
          "deep-nade", "it keeps each column's own type, and takes any blanks");
    }
    boolean isSmall = rows.rows() < MANY_ROWS || rows.width() <= 2;
    String forGmm = "every column is real, and the table is too small for a network to do better";
    String forNetwork = "there are enough rows for a network, and it takes any blanks";
    return isSmall ? new DefaultFamily("gmm", forGmm) : new DefaultFamily("deep-nade", forNetwork);
  }

  private boolean takes(Settings settings, Families families) {
    try {
      Candidate.validated(families.named(name), settings).estimator();
      return true;
    } catch (InputException notItsOwn) {
      return false;
    }
  }
}
