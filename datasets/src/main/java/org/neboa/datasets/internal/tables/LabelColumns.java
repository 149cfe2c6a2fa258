package org.neboa.datasets.internal.tables;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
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
    List<String> labels = labels(text, TextColumn.Entry::label);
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
    return indexed(text, new Column(text.name(), type, labels), TextColumn.Entry::label);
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

  /** A model's labels, followed by any that it has not seen. */
  static ParsedColumn following(TextColumn text, Column model, Consumer<String> notes) {
    KnownLabels known = new KnownLabels(model.labels());
    text.filled()
        .filter(known::isRespelled)
        .findFirst()
        .ifPresent(
            entry ->
                notes.accept(
                    "In the column %s, labels that differ from the model's only in letter case or Unicode form were read as the model's, such as %s as %s."
                        .formatted(
                            Messages.quoted(model.name()),
                            Messages.quoted(entry.text),
                            Messages.quoted(known.match(entry)))));
    Set<String> all = new LinkedHashSet<>(model.labels());
    all.addAll(labels(text, known::match));
    return indexed(
        text,
        all.size() == model.states() ? model : Column.categorical(model.name(), List.copyOf(all)),
        known::match);
  }

  private static List<String> labels(TextColumn text, Function<TextColumn.Entry, String> label) {
    List<String> labels = text.filled().map(label).distinct().toList();
    // Too many are refused by their column, and need no order.
    return labels.size() > Column.MAX_LABELS ? labels : labels.stream().sorted(ORDER).toList();
  }

  private static ParsedColumn indexed(
      TextColumn text, Column column, Function<TextColumn.Entry, String> label) {
    return new ParsedColumn(
        text, column, '.', entry -> column.labels().indexOf(label.apply(entry)));
  }
}
