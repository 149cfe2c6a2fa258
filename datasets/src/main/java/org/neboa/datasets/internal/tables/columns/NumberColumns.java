package org.neboa.datasets.internal.tables.columns;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Notation;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextColumn.DistinctCell;
import org.neboa.datasets.internal.tables.detect.DecimalMarkDetector;

/** Reads a file's numeric columns, and turns grey levels into bits if there is a threshold. */
public final class NumberColumns {
  private final DecimalMarkDetector marks;
  private final OptionalDouble threshold;
  private final Consumer<String> notes;
  private final Map<String, DistinctCell> firstWithUnit = new HashMap<>();
  private boolean thresholded;
  private boolean hasGreyLevels;

  public NumberColumns(
      DecimalMarkDetector marks, OptionalDouble threshold, Consumer<String> notes) {
    this.marks = marks;
    this.threshold = threshold;
    this.notes = notes;
  }

  /**
   * Reads a column as the given type, or else as the narrowest type that holds it.
   *
   * @param advice what to tell the user about a number that is not of the given type
   */
  ParsedColumn read(TextColumn text, String name, Optional<Column.Type> given, String advice) {
    char decimal = marks.of(text);
    text.filled().forEach(cell -> requireNumber(text, cell, decimal, given.isEmpty()));
    Optional.ofNullable(firstWithUnit.get(text.name()))
        .or(() -> text.filled().filter(cell -> !cell.number.unit().isEmpty()).findFirst())
        .ifPresent(first -> requireUnitOf(first, text));
    ToDoubleFunction<DistinctCell> number = cell -> cell.number.value(decimal);
    Column.Type narrowest = Column.Type.holding(text.filled().mapToDouble(number));
    if (threshold.isPresent() && given.orElse(Column.Type.BINARY) == Column.Type.BINARY) {
      thresholded |= text.filled().findAny().isPresent();
      hasGreyLevels |= narrowest != Column.Type.BINARY;
      ToDoubleFunction<DistinctCell> bit =
          cell -> number.applyAsDouble(cell) >= threshold.getAsDouble() ? 1 : 0;
      return new ParsedColumn(text, Column.binary(name), decimal, bit);
    }
    Notation notation = new Notation(Optional.empty(), given.equals(Optional.of(Column.Type.REAL)));
    Column column = new Column(name, given.orElse(narrowest), List.of(), notation);
    for (DistinctCell cell : text.distinct()) {
      if (!column.holds(number.applyAsDouble(cell))) {
        throw text.error(
            cell, (column.hasStates() ? "is not 0 or 1; " : "is not a whole number; ") + advice);
      }
    }
    return new ParsedColumn(text, column, decimal, number);
  }

  public OptionalDouble threshold() {
    return threshold;
  }

  /** To be called once all the columns are read. */
  public void refuseBitsBelowThreshold() {
    if (threshold.orElse(0) > 1 && thresholded && !hasGreyLevels) {
      throw new InputException(
          "every cell is 0 or 1, so the threshold %s would make them all 0; if they are bits, give --binarize 1"
              .formatted(Messages.number(threshold.orElseThrow())));
    }
  }

  private static void requireNumber(
      TextColumn text, DistinctCell cell, char decimal, boolean inferred) {
    if (!cell.number.isNumber()) {
      String flags =
          ", or give --type %s or --ignore %s"
              .formatted(
                  Messages.argument(text.name() + "=categorical"), Messages.argument(text.name()));
      throw text.error(
          cell, "is text among numbers; correct it or leave it blank" + (inferred ? flags : ""));
    }
    if (Double.isNaN(cell.number.value(decimal))) {
      String mark = decimal == '.' ? "point" : "comma";
      throw text.error(
          cell, "does not have the column's decimal " + mark + "; correct it, or see --decimal");
    }
    if (Double.isInfinite(cell.number.value(decimal))) {
      throw text.error(cell, "is not a finite number; correct it or leave it blank");
    }
  }

  /** A plain number among prices is a price, but one among percentages may be a fraction. */
  private void requireUnitOf(DistinctCell first, TextColumn text) {
    firstWithUnit.put(text.name(), first);
    String unit = first.number.unit();
    for (DistinctCell cell : text.filled().toList()) {
      String own = cell.number.unit();
      if (!own.equals(unit) && (!own.isEmpty() || unit.equals("%"))) {
        throw text.error(
            cell,
            "is not in the unit of %s on %s; use one unit for the column"
                .formatted(Messages.quoted(first.text), text.place(first.line)));
      }
    }
    notes.accept(
        "Read the numbers of column %s without their %s sign."
            .formatted(Messages.quoted(text.name()), unit));
  }
}
