package org.neboa.internal.fitting;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Readings;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.Operations;

/** A table as a family will model it, with the index of its label if it has one. */
public record TrainingRows(Table table, OptionalInt label) {
  public static void refuseEmptyColumns(Table given) {
    for (int i = 0; i < given.width() && given.rows() > 0; i++) {
      if (given.known(i).findAny().isEmpty()) {
        String name = given.schema().names().get(i);
        throw new InputException(
            "the column %s is empty; leave it out with --ignore %s"
                .formatted(Messages.quoted(name), Messages.argument(name)));
      }
    }
  }

  public static TrainingRows of(
      Table given, Family family, Settings settings, Optional<String> label) {
    refuseEmptyColumns(given);
    if (label.isEmpty()) {
      return new TrainingRows(family.reads(given, settings), OptionalInt.empty());
    }
    int index = given.schema().indexOf(label.get());
    if (given.width() < 2) {
      throw new InputException("the table has no column besides the label");
    }
    Table classes = Readings.asStates(given.selectColumns(index), "a label");
    Table features = family.reads(given.withoutColumn(index), settings);
    return new TrainingRows(
        features.withColumn(index, classes.schema().columns().get(0), classes.column(0)),
        OptionalInt.of(index));
  }

  public Model fit(Estimator estimator, Table rows, FitContext context) {
    return (label.isPresent() ? Operations.perClass(estimator, label.getAsInt()) : estimator)
        .fit(rows, context);
  }

  /** For example: {@code 9 rows of 3 columns: 2 real (a, b); 1 integer (n)}. */
  public String described() {
    Map<Column.Type, List<String>> byType = new TreeMap<>();
    for (Column column : table.schema().columns()) {
      byType.computeIfAbsent(column.type(), type -> new ArrayList<>()).add(column.name());
    }
    boolean shown = table.schema().named() || byType.size() > 1;
    StringJoiner text = new StringJoiner("; ", table + ": ", "");
    byType.forEach(
        (type, names) ->
            text.add(
                names.size() + " " + type + (shown ? " (" + Messages.listed(names) + ")" : "")));
    return text.toString();
  }

  /** The columns of numbers that have one value throughout. */
  public List<String> constants() {
    return IntStream.range(0, table.width())
        .filter(i -> table.rows() > 1 && !table.schema().columns().get(i).hasStates())
        .filter(i -> table.known(i).distinct().limit(2).count() == 1)
        .mapToObj(table.schema().names()::get)
        .toList();
  }
}
