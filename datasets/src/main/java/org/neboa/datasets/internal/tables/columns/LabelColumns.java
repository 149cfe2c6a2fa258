package org.neboa.datasets.internal.tables.columns;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Notation;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Reads columns of labels. */
public final class LabelColumns {

  private LabelColumns() {}

  /** Takes the labels from the column itself. With no type given, two labels make it binary. */
  static ParsedColumn read(TextColumn text, Optional<Column.Type> given, ColumnNotes notes) {
    List<String> labels = sorted(text, text.listAll().filled().map(DistinctCell::label), 0);
    if (labels.isEmpty() || (given.equals(Optional.of(Column.Type.BINARY)) && labels.size() != 2)) {
      throw new InputException(
          "the column %s cannot be %s, since it has %s: %s"
              .formatted(
                  Messages.quoted(text.name()),
                  given.orElse(Column.Type.CATEGORICAL),
                  Messages.count(labels.size(), "label"),
                  Messages.listed(labels)));
    }
    if (labels.stream().map(Cells::fold).distinct().count() < labels.size()) {
      notes.add(text, "some labels differ only in letter case or Unicode form, but are kept apart");
    }
    Column.Type type =
        given.orElse(labels.size() == 2 ? Column.Type.BINARY : Column.Type.CATEGORICAL);
    Map<String, Integer> indices = indices(labels, 0);
    Column column =
        new Column(text.name(), type, labels, new Notation(Optional.empty(), given.isPresent()));
    return new ParsedColumn(
        text, column, text.values(cell -> requireNonNull(indices.get(cell.label()))), null);
  }

  /** A column of true and false, which keeps the file's own spelling of the two. */
  static ParsedColumn readBooleans(TextColumn text) {
    List<String> labels = new ArrayList<>();
    for (String word : List.of("false", "true")) {
      Stream<String> cells = text.filled().map(cell -> cell.text);
      labels.add(cells.filter(word::equalsIgnoreCase).findFirst().orElse(word));
    }
    Column column = new Column(text.name(), Column.Type.BINARY, labels);
    return new ParsedColumn(text, column, text.numbers('.'), null);
  }

  /** The different ones, in order. The column has {@code others} besides these. */
  static List<String> sorted(TextColumn text, Stream<String> labels, int others) {
    List<String> distinct = labels.distinct().toList();
    if (others + distinct.size() > Column.MAX_POOLED_LABELS) {
      throw tooMany(text.name());
    }
    return inOrder(distinct);
  }

  public static InputException tooMany(String column) {
    return new InputException(
        "the column %s passes the limit of %s different labels; fit with --ignore %s or --type %s"
            .formatted(
                Messages.quoted(column),
                Column.MAX_POOLED_LABELS,
                Messages.argument(column),
                Messages.argument(column + "=id")));
  }

  /** Numbers by value, then words by their characters. */
  public static List<String> inOrder(Collection<String> distinct) {
    return distinct.stream()
        .map(label -> Map.entry(ParsedNumber.of(label).value(), label))
        .sorted(Map.Entry.<Double, String>comparingByKey().thenComparing(Map.Entry::getValue))
        .map(Map.Entry::getValue)
        .toList();
  }

  static Map<String, Integer> indices(List<String> labels, int first) {
    Map<String, Integer> indices = new HashMap<>();
    labels.forEach(label -> indices.put(label, first + indices.size()));
    return indices;
  }
}
