package org.neboa.datasets.internal.tables.columns;

import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.TableFormat;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.ParsedTime;

/** One value that a user typed for a model's column, read as a cell of a later file would be. */
public final class TypedValue {
  private TypedValue() {}

  /** A label's index, a time's ticks, or a number with a decimal point. */
  public static double of(String text, Column column) {
    if (!column.isNumeric()) {
      KnownLabels known = new KnownLabels(column.labels());
      int index = known.indexOf(known.match(text, Cells.toLabel(text)));
      if (index < 0) {
        throw new InputException(Messages.unknown("label", text, column.labels()));
      }
      return index;
    }
    if (column.notation().time().isPresent()) {
      return ticks(text, column.notation().time().get());
    }
    double value = ParsedNumber.of(text).value('.');
    if (!Double.isFinite(value)) {
      throw new InputException(Messages.quoted(text) + " is not a number with a decimal point");
    }
    return value;
  }

  private static double ticks(String text, TimeFormat format) {
    TableFormat.DateOrder order = TimeColumns.orderOf(format).orElse(TableFormat.DateOrder.YMD);
    return ParsedTime.of(text, true)
        .filter(time -> time.has(ParsedTime.Field.YEAR) == format.hasDate())
        .flatMap(
            time -> time.time(order).map(local -> (double) format.ticksAt(local, time.offset())))
        .orElseThrow(
            () ->
                new InputException(
                    Messages.quoted(text) + " is not a time like " + format.spell(0)));
  }
}
