package org.neboa.domain.internal.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.frameworks.mixing.PerClass;
import org.neboa.domain.internal.rows.Refuse;

/**
 * A table as a family will model it, with the index of its label if it has one.
 *
 * @param together the family, if it models the label as one more column. Any other has a model for
 *     each class
 */
public record TrainingRows(Table table, OptionalInt label, Optional<Family> together) {
  /** Sets aside the columns that are blank in every row. Samples leave them blank too. */
  public static Table withoutEmptyColumns(Table given, Consumer<String> notes) {
    List<String> empty = names(given, i -> given.rows() > 0 && given.known(i).findAny().isEmpty());
    if (empty.isEmpty()) {
      return given;
    }
    Refuse.when(empty.size() == given.width(), "every column is empty, so there is nothing to fit");
    notes.accept(
        "Left out the columns that are blank in every row: " + Messages.listed(empty) + ".");
    Function<String, Unmodelled> blank =
        name -> new Unmodelled(name, Unmodelled.Reason.EMPTY, Optional.empty());
    return settingAside(given, empty.stream().map(blank).toList());
  }

  static Table settingAside(Table rows, List<Unmodelled> columns) {
    Schema rest = rows.schema().settingAside(columns);
    int[] kept = rest.names().stream().mapToInt(rows.schema().names()::indexOf).toArray();
    return rows.selectColumns(kept)
        .alignedTo(rest)
        .with(rows.fingerprints().withCellsOf(rows, columns));
  }

  static void requireFewLabels(Table rows, int most, String whose) {
    for (Column column : rows.schema().columns()) {
      if (column.states() > most) {
        throw new InputException(
            "the column %s has %s different labels, which passes the limit of %s for %s"
                .formatted(Messages.quoted(column.name()), column.states(), most, whose));
      }
    }
  }

  /** A family that works out its own columns predicts a label best as one of them. */
  public static TrainingRows of(Table given, Candidate reader, Optional<String> label) {
    if (label.isEmpty()) {
      return new TrainingRows(reader.read(given), OptionalInt.empty(), Optional.empty());
    }
    int index = given.schema().indexOf(label.get());
    Refuse.when(given.width() < 2, "the table has no column besides the label");
    Table classes = ColumnTypes.asStates(given.selectColumns(index), "a label");
    requireFewLabels(classes, Column.MAX_LABELS, "a label");
    Table features = reader.read(given.withoutColumn(index));
    Table all = features.withColumn(index, classes.schema().columns().get(0), classes.column(0));
    return new TrainingRows(
        all, OptionalInt.of(index), Optional.of(reader.family()).filter(Family::keepsSpelling));
  }

  public boolean isByClass() {
    return label.isPresent() && together.isEmpty();
  }

  public Model fit(Estimator estimator, Table rows, FitContext context) {
    if (isByClass()) {
      return PerClass.fit(estimator, rows, label.getAsInt(), context);
    }
    Model model = estimator.fit(rows, context);
    if (together.isEmpty()) {
      return model;
    }
    Snapshot own = model.snapshot();
    Array index = Array.vector(label.getAsInt());
    return together.get().restore(own.withArrays(own.arrays().with(Classifier.LABEL, index)));
  }

  /** For example: {@code 9 rows of 3 columns: 2 real (a, b); 1 integer (n)}. */
  public static String described(Table table) {
    Map<String, List<String>> byType = new TreeMap<>();
    for (Column column : table.schema().columns()) {
      String type = column.notation().time().isPresent() ? "time" : column.type().toString();
      byType.computeIfAbsent(type, key -> new ArrayList<>()).add(column.name());
    }
    boolean shown = table.schema().named() || byType.size() > 1;
    StringJoiner text = new StringJoiner("; ", table + ": ", "");
    Function<List<String>, String> list = all -> shown ? " (" + Messages.listed(all) + ")" : "";
    byType.forEach((type, names) -> text.add(names.size() + " " + type + list.apply(names)));
    return text.toString();
  }

  /** The columns of numbers that have one value throughout. */
  public List<String> constants() {
    IntPredicate isNumber = i -> table.rows() > 1 && !table.schema().columns().get(i).hasStates();
    return names(table, isNumber.and(i -> table.known(i).distinct().limit(2).count() == 1));
  }

  private static List<String> names(Table table, IntPredicate test) {
    List<String> all = table.schema().names();
    return IntStream.range(0, all.size()).filter(test).mapToObj(all::get).toList();
  }
}
