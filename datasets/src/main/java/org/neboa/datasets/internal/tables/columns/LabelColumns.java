package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextColumn.DistinctCell;

/** Reads columns of labels. */
final class LabelColumns {
  /** Numbers by value, then words by their characters. */
  private static final Comparator<String> ORDER =
      Comparator.<String>comparingDouble(label -> ParsedNumber.of(label).value())
          .thenComparing(Comparator.naturalOrder());

  private LabelColumns() {}

  /** Takes the labels from the column itself. With no type given, two labels make it binary. */
  static ParsedColumn read(TextColumn text, Optional<Column.Type> given, Consumer<String> notes) {
    List<String> labels = labels(text, DistinctCell::label);
    if (labels.isEmpty() || (given.equals(Optional.of(Column.Type.BINARY)) && labels.size() != 2)) {
      throw new InputException(
          "the column %s cannot be %s, since it has %s: %s"
              .formatted(
                  Messages.quoted(text.name()),
                  given.orElse(Column.Type.CATEGORICAL),
                  Messages.count(labels.size(), "label"),
                  Messages.listed(labels)));
    }
    Map<String, String> byFoldedText = new HashMap<>();
    for (String label : labels) {
      String other = byFoldedText.putIfAbsent(Cells.fold(label), label);
      if (other != null) {
        notes.accept(
            "In the column %s, %s and %s differ only in letter case or Unicode form, but are read as two labels."
                .formatted(
                    Messages.quoted(text.name()), Messages.quoted(other), Messages.quoted(label)));
        break;
      }
    }
    Column.Type type =
        given.orElse(labels.size() == 2 ? Column.Type.BINARY : Column.Type.CATEGORICAL);
    return indexed(text, new Column(text.name(), type, labels), DistinctCell::label);
  }

  /** A column of true and false, which keeps the file's own spelling of the two. */
  static ParsedColumn readBooleans(TextColumn text) {
    List<String> labels = new ArrayList<>();
    for (String word : List.of("false", "true")) {
      Stream<String> cells = text.filled().map(cell -> cell.text);
      labels.add(cells.filter(word::equalsIgnoreCase).findFirst().orElse(word));
    }
    Column column = new Column(text.name(), Column.Type.BINARY, labels);
    return new ParsedColumn(text, column, '.', cell -> cell.number.value());
  }

  /** Reads a later file's column with a model's labels, followed by any that it has not seen. */
  static ParsedColumn readForModel(TextColumn text, Column model, Consumer<String> notes) {
    KnownLabels known = new KnownLabels(model.labels());
    Optional<DistinctCell> example = text.filled().filter(known::differsInForm).findFirst();
    if (example.isPresent()) {
      String cell = Messages.quoted(example.get().text);
      notes.accept(
          "In the column %s, read %s as %s: labels match the model's in any letter case or Unicode form."
              .formatted(
                  Messages.quoted(model.name()),
                  cell,
                  Messages.quoted(known.match(example.get()))));
    }
    Set<String> all = new LinkedHashSet<>(model.labels());
    all.addAll(labels(text, known::match));
    return indexed(
        text,
        all.size() == model.states() ? model : Column.categorical(model.name(), List.copyOf(all)),
        known::match);
  }

  private static List<String> labels(TextColumn text, Function<DistinctCell, String> label) {
    List<String> labels = text.filled().map(label).distinct().toList();
    // Column refuses more labels than this, so sorting them would be wasted.
    return labels.size() > Column.MAX_LABELS ? labels : labels.stream().sorted(ORDER).toList();
  }

  private static ParsedColumn indexed(
      TextColumn text, Column column, Function<DistinctCell, String> label) {
    return new ParsedColumn(text, column, '.', cell -> column.labels().indexOf(label.apply(cell)));
  }
}
