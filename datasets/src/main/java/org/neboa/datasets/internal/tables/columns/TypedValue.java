package org.neboa.datasets.internal.tables.columns;

import java.util.Optional;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.TableFormat;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.layout.Marks;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.ParsedTime;

/** One value that a user typed for a model's column, read as a cell of a later file would be. */
public final class TypedValue {
  private TypedValue() {}

  /** A label's index, a time's ticks, or a number with a decimal point. */
  public static double of(String text, Column column, Optional<Marks> marks) {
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
    ParsedNumber number = ParsedNumber.of(text);
    double value = number.value('.');
    if (!Double.isFinite(value)) {
      throw new InputException(Messages.quoted(text) + " is not a number with a decimal point");
    }
    String unit = marks.map(Marks::unit).orElse("");
    if (!unit.isEmpty() && !number.unit().isEmpty() && !unit.equals(number.unit())) {
      throw new InputException(Messages.quoted(text) + " is not in the model's unit, " + unit);
    }
    return number.unit().equals("%") && marks.filter(Marks::fractions).isPresent()
        ? Percentages.TO_FRACTIONS.read(value)
        : value;
  }

  private static double ticks(String text, TimeFormat format) {
    TableFormat.DateOrder order = TimeColumns.orderOf(format).orElse(TableFormat.DateOrder.YMD);
    ParsedTime time =
        ParsedTime.of(text, true).map(own -> own.from(format.firstYear())).orElse(null);
    if (time == null
        || time.has(ParsedTime.Field.YEAR) != format.hasDate()
        || time.time(order).isEmpty()) {
      throw new InputException(Messages.quoted(text) + " is not a time like " + format.spell(0));
    }
    return (double) format.ticksAt(time.time(order).orElseThrow(), time.offset());
  }
}
