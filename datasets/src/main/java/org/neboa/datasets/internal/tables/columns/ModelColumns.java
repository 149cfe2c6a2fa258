package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Spelling.Marks;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/**
 * Finds a model's columns in a later file, and reads them by the model's types.
 *
 * @param needed the columns that a file must have
 * @param matching each column's index among a file's, as {@link Matching} gives it
 * @param isLenient whether a cell that cannot be read is marked, and stops nothing
 * @param labels kept from block to block, since a column may have very many
 */
public record ModelColumns(
    Schema schema,
    List<String> needed,
    Function<Schema, int[]> matching,
    boolean isLenient,
    Map<String, LabelColumns> labels) {
  public ModelColumns(Schema schema, List<String> needed, Function<Schema, int[]> matching) {
    this(schema, needed, matching, false, new ConcurrentHashMap<>());
  }

  public ModelColumns lenient() {
    return new ModelColumns(schema, needed, matching, true, labels);
  }

  /** One typed value, read as a cell would be: a label's index, a time's ticks, or a number. */
  public static double valueOf(String text, Column column, Optional<Marks> marks) {
    if (!column.isNumeric()) {
      LabelColumns known = new LabelColumns(column.labels());
      int index = known.indexOf(known.match(text));
      if (index < 0) {
        throw new InputException(Messages.unknown("label", text, column.labels()));
      }
      return index;
    }
    if (column.notation().time().isPresent()) {
      return TimeColumns.ticks(text, column.notation().time().get());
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
    boolean isShare = number.unit().equals("%") && marks.filter(Marks::fractions).isPresent();
    return isShare ? Percentages.TO_FRACTIONS.read(value) : value;
  }

  Parsers.Parsed read(TextRows rows, Parsers parsers) {
    int[] sources = matching.apply(rows.names());
    Map<TextColumn, Column> found = new LinkedHashMap<>();
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] != Matching.ABSENT) {
        Column column = schema.columns().get(i);
        TextColumn text = rows.columns().get(sources[i]);
        found.put(column.isNumeric() ? text : text.listAll(), column);
      }
    }
    parsers.numbers.observe(rows);
    Set<String> unknown = new LinkedHashSet<>(rows.names().names());
    schema.layout().columns().forEach(unknown::remove);
    found.keySet().forEach(text -> unknown.remove(text.name()));
    if (rows.names().named() && !unknown.isEmpty()) {
      String names = Messages.listed(unknown);
      parsers.notes.accept("Left out the columns that the model does not have: " + names + ".");
    }
    found.forEach((text, column) -> parsers.numbers.expect(text, marks(column)));
    List<ParsedColumn> parsed = new ArrayList<>();
    found.forEach(
        (text, column) ->
            parsed.add(
                isLenient ? readAnyCells(text, column, parsers) : read(text, column, parsers)));
    List<Column> columns = parsed.stream().map(ParsedColumn::column).toList();
    boolean named = schema.named() || columns.size() < schema.width();
    return new Parsers.Parsed(
        new Schema(columns, named, schema.layout()), parsed, parsers.numbers.threshold);
  }

  /** Only a column that fails is examined cell by cell. */
  private ParsedColumn readAnyCells(TextColumn text, Column column, Parsers parsers) {
    try {
      return read(text, column, parsers);
    } catch (InputException someCell) {
      Optional<TimeFormat> time = column.notation().time();
      Predicate<DistinctCell> isReadable =
          time.isPresent()
              ? cell -> parsers.times.canRead(cell, time.get())
              : column.isNumeric()
                  ? parsers.numbers.readable(text.listAll(), marks(column))
                  : cell -> true;
      Set<DistinctCell> bad =
          text.listAll()
              .filled()
              .filter(cell -> cell.type == StoredType.UNREADABLE || !isReadable.test(cell))
              .collect(Collectors.toSet());
      text.takeAsBlanks(bad::contains);
      ParsedColumn rest = read(text, column, parsers);
      double mark = rest.column().holds(Binding.UNREADABLE) ? Binding.UNREADABLE : Double.NaN;
      TextColumn.Values values =
          (into, first) -> {
            rest.values().accept(into, first);
            Arrays.setAll(into, i -> bad.contains(text.at(first + i)) ? mark : into[i]);
          };
      return rest.with(values);
    }
  }

  private ParsedColumn read(TextColumn text, Column column, Parsers parsers) {
    text.requireReadable("");
    Optional<Marks> marks = marks(column);
    if (column.notation().time().isPresent()) {
      return parsers.times.read(text, Optional.of(column));
    }
    if (column.isNumeric()) {
      return parsers.numbers.read(text, column, marks);
    }
    LabelColumns known =
        labels.computeIfAbsent(column.name(), name -> new LabelColumns(column.labels()));
    // A family of categories has made labels of the numbers that had these marks.
    if (marks.filter(own -> !own.decimal().isEmpty() || !own.unit().isEmpty()).isPresent()
        && text.all(DistinctCell::isNumber)) {
      ParsedColumn amounts = parsers.numbers.read(text, Column.real(column.name()), marks);
      return known.read(text, column, cell -> Messages.number(amounts.number(cell)));
    }
    text.takeMarkersAsLabels(cell -> known.takes(cell, marks));
    if (text.any(known::differsInForm)) {
      parsers.columnNotes.add(text, "labels match the model's in any letter case or Unicode form");
    }
    return known.read(text, column, cell -> known.match(cell.text));
  }

  private Optional<Marks> marks(Column column) {
    return schema.layout().marks(column.name());
  }
}
