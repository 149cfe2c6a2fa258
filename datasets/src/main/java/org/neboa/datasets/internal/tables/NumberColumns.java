package org.neboa.datasets.internal.tables;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** Reads columns of numbers, and turns grey levels into bits if there is a threshold. */
final class NumberColumns {
  private final DecimalMarks marks;
  private final OptionalDouble threshold;
  private final Consumer<String> notes;
  private final Map<String, TextColumn.Entry> firstWithUnit = new HashMap<>();
  private boolean thresholded;
  private boolean hasGreyLevels;

  NumberColumns(DecimalMarks marks, OptionalDouble threshold, Consumer<String> notes) {
    this.marks = marks;
    this.threshold = threshold;
    this.notes = notes;
  }

  /**
   * Reads a column as this type, or else as the narrowest that holds it.
   *
   * @param remedy the way out for a cell that is a number of another type
   */
  ParsedColumn read(TextColumn text, String name, Optional<Column.Type> given, String remedy) {
    char decimal = marks.of(text);
    text.filled().forEach(entry -> requireNumber(text, entry, decimal, given.isEmpty()));
    requireOneUnit(text);
    ToDoubleFunction<TextColumn.Entry> number = entry -> entry.numeral.value(decimal);
    Column.Type narrowest = Column.Type.holding(text.filled().mapToDouble(number));
    if (threshold.isPresent() && given.orElse(Column.Type.BINARY) == Column.Type.BINARY) {
      thresholded |= text.filled().findAny().isPresent();
      hasGreyLevels |= narrowest != Column.Type.BINARY;
      return new ParsedColumn(
          text,
          Column.binary(name),
          decimal,
          entry -> number.applyAsDouble(entry) >= threshold.getAsDouble() ? 1 : 0);
    }
    Column column = new Column(name, given.orElse(narrowest), List.of());
    for (TextColumn.Entry entry : text.entries()) {
      if (!column.holds(number.applyAsDouble(entry))) {
        throw text.fault(
            entry, (column.hasStates() ? "is not 0 or 1; " : "is not a whole number; ") + remedy);
      }
    }
    return new ParsedColumn(text, column, decimal, number);
  }

  OptionalDouble threshold() {
    return threshold;
  }

  /** Called when all the columns are read. */
  void refuseBitsBelowThreshold() {
    if (threshold.orElse(0) > 1 && thresholded && !hasGreyLevels) {
      throw new InputException(
          "every cell is 0 or 1, so the threshold "
              + Messages.number(threshold.orElseThrow())
              + " would make them all 0; if they are bits, give --binarize 1");
    }
  }

  private static void requireNumber(
      TextColumn text, TextColumn.Entry entry, char decimal, boolean inferred) {
    if (!entry.numeral.exists()) {
      throw text.fault(
          entry,
          "is text among numbers; correct it or leave it blank"
              + (inferred
                  ? ", or give --type "
                      + Messages.argument(text.name() + "=categorical")
                      + " or --ignore "
                      + Messages.argument(text.name())
                  : ""));
    }
    if (Double.isNaN(entry.numeral.value(decimal))) {
      throw text.fault(
          entry,
          "does not have the column's decimal "
              + (decimal == '.' ? "point" : "comma")
              + "; correct it, or see --decimal");
    }
    if (Double.isInfinite(entry.numeral.value(decimal))) {
      throw text.fault(entry, "is not a finite number; correct it or leave it blank");
    }
  }

  /** A plain number among prices is a price, but one among percentages may be a fraction. */
  private void requireOneUnit(TextColumn text) {
    Optional.ofNullable(firstWithUnit.get(text.name()))
        .or(() -> text.filled().filter(entry -> !entry.numeral.unit().isEmpty()).findFirst())
        .ifPresent(
            first -> {
              firstWithUnit.put(text.name(), first);
              String unit = first.numeral.unit();
              for (TextColumn.Entry entry : text.filled().toList()) {
                String own = entry.numeral.unit();
                if (!own.equals(unit) && (!own.isEmpty() || unit.equals("%"))) {
                  throw text.fault(
                      entry,
                      "is not in the unit of "
                          + Messages.quoted(first.text)
                          + " on line "
                          + first.line
                          + "; write them alike");
                }
              }
              notes.accept(
                  "Read the numbers of column "
                      + Messages.quoted(text.name())
                      + " without their "
                      + unit
                      + " sign.");
            });
  }
}
