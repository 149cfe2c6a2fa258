package org.neboa.datasets.internal.tables.columns;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Notation;
import org.neboa.api.Spelling.Marks;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Reads a file's numeric columns, and turns grey levels into bits if there is a threshold. */
final class NumberColumns {
  final OptionalDouble threshold;
  private final DecimalMarkDetector marks;
  private final ColumnNotes notes;
  private final TableFormat format;
  private final Map<String, DistinctCell> firstWithUnit = new HashMap<>();
  private boolean thresholded;
  private boolean hasGreyLevels;

  NumberColumns(
      TableFormat format, SourceLayout file, OptionalDouble threshold, ColumnNotes notes) {
    Optional<Character> decimal = file.hasDecimalPoints() ? Optional.of('.') : format.decimal();
    this.marks = new DecimalMarkDetector(file.separator(), decimal, notes);
    this.format = format;
    this.threshold = threshold;
    this.notes = notes;
  }

  /** To be called for each block, before any of its columns is read. */
  void observe(TextRows block) {
    block.columns().forEach(text -> BlankCodes.apply(text, format.blanks()));
    TextRows.indices(block.columns().size(), block.size())
        .forEach(i -> block.columns().get(i).distinct());
    marks.observe(block);
  }

  /** Applies what a model remembers about a column, before any of the block's is read. */
  void expect(TextColumn text, Optional<Marks> model) {
    BlankCodes.apply(text, model.map(Marks::blanks).orElse(List.of()));
    marks.expect(text, model);
  }

  /** Reads a column as its given type, or else as the narrowest type that holds it. */
  ParsedColumn read(TextColumn text, Optional<Column.Type> given) {
    return read(text, text.name(), given, Optional.empty(), "give another --type");
  }

  /** Reads a later file's column as the model's, with the marks that the training file showed. */
  ParsedColumn read(TextColumn text, Column model, Optional<Marks> shown) {
    String type = Messages.argument(model.name() + (model.hasStates() ? "=integer" : "=real"));
    return read(
        text, model.name(), Optional.of(model.type()), shown, "fit again with --type " + type);
  }

  private ParsedColumn read(
      TextColumn text,
      String name,
      Optional<Column.Type> given,
      Optional<Marks> model,
      String advice) {
    char decimal = marks.of(text);
    ToDoubleFunction<DistinctCell> written = cell -> cell.number.value(decimal);
    BlankCodes.apply(text, format.blanks(), written);
    model.ifPresent(known -> BlankCodes.apply(text, known.blanks(), written));
    text.filled().forEach(cell -> requireNumber(text, cell, decimal, given.isEmpty()));
    if (given.isEmpty() && threshold.isEmpty() && !format.isLiteral()) {
      List<String> codes = BlankCodes.farOut(text, written);
      BlankCodes.apply(text, codes, written);
      String far =
          " stands far from the other numbers, and is read as a blank; --type NAME=real keeps it";
      codes.forEach(code -> notes.add(text, code + far));
    }
    String unit = unit(text, model.map(Marks::unit).orElse(""));
    Percentages scale =
        model.map(known -> Percentages.of(text, unit, known)).orElse(Percentages.AS_WRITTEN);
    TextColumn.Values values = text.numbers(decimal);
    if (scale != Percentages.AS_WRITTEN) {
      values = mapped(values, scale::read);
      int whole = scale == Percentages.TO_POINTS ? 100 : 1;
      notes.add(text, "percentages are read on the model's scale, where 100% is " + whole);
    } else if (!unit.isEmpty()) {
      notes.add(text, "numbers are read without their " + unit + " sign");
    }
    String shown = marks.shown(text).map(String::valueOf).orElse("");
    ToDoubleFunction<DistinctCell> number = cell -> scale.read(written.applyAsDouble(cell));
    Column.Type narrowest = Column.Type.holding(text.filled().mapToDouble(number));
    Notation notation = new Notation(Optional.empty(), given.equals(Optional.of(Column.Type.REAL)));
    Column column = new Column(name, given.orElse(narrowest), List.of(), notation);
    if (threshold.isPresent() && given.orElse(Column.Type.BINARY) == Column.Type.BINARY) {
      thresholded |= !text.isEmpty();
      hasGreyLevels |= narrowest != Column.Type.BINARY;
      values = mapped(values, value -> value >= threshold.getAsDouble() ? 1 : 0);
      return new ParsedColumn(text, Column.binary(name), values, decimal, shown, scale, null);
    }
    for (DistinctCell cell : text.filled().toList()) {
      if (!column.holds(number.applyAsDouble(cell))) {
        String expected = column.hasStates() ? "0 or 1" : "a whole number";
        throw text.error(cell, "is not " + expected + "; correct it, or " + advice);
      }
    }
    return new ParsedColumn(text, column, values, decimal, shown, scale, null);
  }

  /** Whether each of a column's cells is a finite number, in the column's usual unit. */
  Predicate<DistinctCell> readable(TextColumn text, Optional<Marks> model) {
    char decimal = marks.of(text);
    Map<String, Integer> units = new TreeMap<>(Map.of("", 0));
    text.filled()
        .filter(DistinctCell::isNumber)
        .forEach(cell -> units.merge(cell.unit, cell.count(), Integer::sum));
    String usual = Collections.max(units.entrySet(), Map.Entry.comparingByValue()).getKey();
    String unit =
        model.map(Marks::unit).filter(own -> !own.isEmpty() && !usual.isEmpty()).orElse(usual);
    return cell ->
        cell.isNumber()
            && Double.isFinite(cell.number.value(decimal))
            && (cell.unit.equals(unit) || (cell.unit.isEmpty() && !unit.equals("%")));
  }

  private static TextColumn.Values mapped(TextColumn.Values values, DoubleUnaryOperator change) {
    return (into, first) -> {
      values.accept(into, first);
      for (int i = 0; i < into.length; i++) {
        into[i] = Double.isNaN(into[i]) ? into[i] : change.applyAsDouble(into[i]);
      }
    };
  }

  /** To be called once all the columns are read. */
  void refuseBitsBelowThreshold() {
    if (threshold.orElse(0) > 1 && thresholded && !hasGreyLevels) {
      throw new InputException(
          "every cell is 0 or 1, so the threshold %s would make them all 0; if they are bits, give --binarize 1"
              .formatted(Messages.number(threshold.orElseThrow())));
    }
  }

  private static void requireNumber(
      TextColumn text, DistinctCell cell, char decimal, boolean inferred) {
    if (!cell.isNumber()) {
      String ignore = ", or --ignore " + Messages.argument(text.name());
      String flags =
          LabelColumns.advice(text) + ignore + ", or --blank " + Messages.argument(cell.text);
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
  private String unit(TextColumn text, String model) {
    Stream<DistinctCell> withUnit = text.filled().filter(cell -> !cell.unit.isEmpty());
    DistinctCell first =
        firstWithUnit.computeIfAbsent(text.name(), name -> withUnit.findFirst().orElse(null));
    if (first == null) {
      return "";
    }
    String unit = first.unit;
    if (!model.isEmpty() && !model.equals(unit)) {
      String problem = "is in %s, but the model was fitted on %s; convert the column";
      throw text.error(first, problem.formatted(unit, model));
    }
    for (DistinctCell cell : text.filled().toList()) {
      if (!cell.unit.equals(unit) && (!cell.unit.isEmpty() || unit.equals("%"))) {
        String other = Messages.quoted(first.text) + " on " + text.place(first.line);
        throw text.error(cell, "is not in the unit of " + other + "; use one unit for the column");
      }
    }
    return unit;
  }
}
