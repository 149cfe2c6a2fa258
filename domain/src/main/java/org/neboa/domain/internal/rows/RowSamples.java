package org.neboa.domain.internal.rows;

import org.neboa.api.Table;

/** What stands for a table in work that keeps something for each row. */
public final class RowSamples {
  private RowSamples() {}

  /** Rows from all over a large table, or the whole of any other. */
  public static Table bounded(Table rows) {
    return rows.isLarge() ? rows.spread(Table.SAMPLE_ROWS) : rows;
  }
}
