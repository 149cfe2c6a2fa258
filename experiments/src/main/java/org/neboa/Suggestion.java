package org.neboa;

import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.internal.families.WideTables;

/** The family that is fitted when none is named, and why. */
public record Suggestion(String family, String reason) {

  private static final int MANY_ROWS = 1000;

  static final Suggestion TABLE =
      new Suggestion("table", "it keeps the columns' rounding, bounds, blanks and rules");

  public static Suggestion of(Table rows) {
    return isWideAndBinary(rows) ? withoutTable(rows) : TABLE;
  }

  /** The choice for a classifier, and for settings that {@code table} does not take. */
  static Suggestion withoutTable(Table rows) {
    if (isWideAndBinary(rows) && !rows.hasBlanks()) {
      return new Suggestion(
          "nade",
          "the columns are many, binary and complete, and it is the fastest exact model of those");
    }
    if (!rows.schema().allAre(Column.Type.REAL)) {
      return new Suggestion("deep-nade", "it keeps each column's own type, and takes any blanks");
    }
    return rows.rows() < MANY_ROWS || rows.width() <= 2
        ? new Suggestion(
            "gmm", "every column is real, and the table is too small for a network to do better")
        : new Suggestion(
            "deep-nade", "there are enough rows for a network, and it takes any blanks");
  }

  private static boolean isWideAndBinary(Table rows) {
    return WideTables.isWideAndBinary(rows.schema());
  }
}
