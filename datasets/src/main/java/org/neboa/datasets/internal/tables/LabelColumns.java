package org.neboa.datasets.internal.tables;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** Reads columns of labels. */
final class LabelColumns {
  /** Numbers in their own order, then words. */
  private static final Comparator<String> ORDER =
      Comparator.<String>comparingDouble(label -> Numeral.of(label).value())
          .thenComparing(Comparator.naturalOrder());

  private LabelColumns() {}

  /** A column's own labels, as this type, or else as binary if there are two. */
  static ParsedColumn read(TextColumn text, Optional<Column.Type> given) {
    List<String> labels = labels(text);
    if (labels.isEmpty() || (given.equals(Optional.of(Column.Type.BINARY)) && labels.size() != 2)) {
      throw new InputException(
          "the column %s cannot be %s, since it has %s: %s"
              .formatted(
                  Messages.quoted(text.name()),
                  given.orElse(Column.Type.CATEGORICAL),
                  Messages.count(labels.size(), "label"),
                  Messages.listed(labels)));
    }
    Column.Type type =
        given.orElse(labels.size() == 2 ? Column.Type.BINARY : Column.Type.CATEGORICAL);
    return indexed(text, new Column(text.name(), type, labels), UnaryOperator.identity());
  }

  /** A column of true and false, which keeps the file's own spelling of the two. */
  static ParsedColumn truths(TextColumn text) {
    List<String> labels =
        Stream.of("false", "true")
            .map(
                truth ->
                    text.filled()
                        .map(entry -> entry.text)
                        .filter(truth::equalsIgnoreCase)
                        .findFirst()
                        .orElse(truth))
            .toList();
    return new ParsedColumn(
        text,
        new Column(text.name(), Column.Type.BINARY, labels),
        '.',
        entry -> entry.numeral.value());
  }

  /**
   * A model's labels, followed by any that it has not seen. One that a spreadsheet has respelled,
   * such as 501 for 00501 or TRUE for true, is found by its value.
   */
  static ParsedColumn following(TextColumn text, Column model) {
    Set<String> known = Set.copyOf(model.labels());
    Map<Double, List<String>> byValue =
        model.labels().stream()
            .filter(Cells::isNumber)
            .collect(Collectors.groupingBy(label -> Numeral.of(label).value()));
    UnaryOperator<String> respelled =
        label -> {
          List<String> alike =
              known.contains(label)
                  ? List.of()
                  : byValue.getOrDefault(Numeral.of(label).value(), List.of());
          return alike.size() == 1 && label.length() < 16 ? alike.get(0) : label;
        };
    Set<String> all = new LinkedHashSet<>(model.labels());
    labels(text).stream().map(respelled).forEach(all::add);
    return indexed(
        text,
        all.size() == known.size() ? model : Column.categorical(model.name(), List.copyOf(all)),
        respelled);
  }

  private static List<String> labels(TextColumn text) {
    List<String> labels = text.filled().map(TextColumn.Entry::label).distinct().toList();
    // Too many are refused by their column, and need no order.
    return labels.size() > Column.MAX_LABELS ? labels : labels.stream().sorted(ORDER).toList();
  }

  private static ParsedColumn indexed(
      TextColumn text, Column column, UnaryOperator<String> respelled) {
    return new ParsedColumn(
        text, column, '.', entry -> column.labels().indexOf(respelled.apply(entry.label())));
  }
}
