package org.neboa.domain.testing;

import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.domain.internal.verification.Grid;

/** Grids that cover the mass of a model of some data. */
public final class Grids {
  private static final int REAL_STEPS = 120;

  private Grids() {}

  /** Numbers reach as far again to each side as the data's range, and integers twice as far. */
  public static Grid around(Table data) {
    return Grid.of(data.schema(), column -> around(data, data.schema().indexOf(column.name())));
  }

  /** The index of the axis's nearest value. */
  static int indexOf(Grid.Axis axis, double value) {
    int nearest = (int) Math.floor((value - axis.first()) / axis.step() + 0.5);
    return Math.max(0, Math.min(axis.count() - 1, nearest));
  }

  private static Grid.Axis around(Table data, int column) {
    double low = Math.floor(data.known(column).min().orElseThrow());
    double span = Math.ceil(data.known(column).max().orElseThrow()) - low;
    double step = 3 * span / REAL_STEPS;
    return data.schema().columns().get(column).type() == Column.Type.INTEGER
        ? new Grid.Axis(low - 2 * span, 1, (int) (5 * span))
        : new Grid.Axis(low - span + step / 2, step, REAL_STEPS);
  }
}
