package org.neboa.datasets.internal.tables.columns;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.internal.layout.Marks;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Finds which of a model's labels a cell of a later file means. */
final class KnownLabels {
  /** Longer numbers may differ past the digits that a float64 holds. */
  private static final int MAX_NUMBER_LENGTH = 15;

  private final Map<String, Integer> exact;
  private final Map<Double, List<String>> byValue;
  private final Map<String, List<String>> byFoldedText;

  KnownLabels(List<String> labels) {
    exact = LabelColumns.indices(labels, 0);
    byValue =
        labels.stream()
            .filter(Cells::isNumber)
            .collect(Collectors.groupingBy(label -> ParsedNumber.of(label).value()));
    byFoldedText = labels.stream().collect(Collectors.groupingBy(Cells::fold));
  }

  /**
   * The label with the same text; else the only one with the same value, since a spreadsheet writes
   * 501 for 00501; else the only one that differs in case or Unicode form; else the cell itself.
   */
  String match(DistinctCell cell) {
    return match(cell.text, cell.label());
  }

  String match(String text, String asLabel) {
    String label = exact.containsKey(text) ? text : asLabel;
    return exact.containsKey(label)
        ? label
        : sameValue(label).or(() -> only(byFoldedText, Cells.fold(label))).orElse(label);
  }

  /** Reads a column with the model's labels, followed by any that it has not seen. */
  ParsedColumn read(TextColumn text, Column model, Function<DistinctCell, String> match) {
    Stream<String> others = text.filled().map(match).filter(label -> indexOf(label) < 0);
    List<String> unseen = LabelColumns.sorted(text, others, model.states());
    Map<String, Integer> added = LabelColumns.indices(unseen, model.states());
    Stream<String> all = Stream.concat(model.labels().stream(), unseen.stream());
    Column column = unseen.isEmpty() ? model : Column.categorical(model.name(), all.toList());
    Function<String, Integer> index = label -> added.getOrDefault(label, indexOf(label));
    return new ParsedColumn(text, column, text.values(match.andThen(index)::apply), null);
  }

  /** Whether a marker such as NA is one of the labels, or of their kind. */
  boolean takes(DistinctCell marker, Optional<Marks> model) {
    return exact.containsKey(marker.text)
        || (model.isPresent()
            && (marker.type == StoredType.TEXT
                || new MarkerLabels(exact.keySet(), label -> 1).include(marker.text)));
  }

  /** A label's index, or -1 if the model has not seen it. */
  int indexOf(String label) {
    return exact.getOrDefault(label, -1);
  }

  /** Whether the cell matches a label that is written in another case or Unicode form. */
  boolean differsInForm(DistinctCell cell) {
    String label = match(cell);
    return exact.containsKey(label)
        && !cell.text.equals(label)
        && sameValue(cell.text).isEmpty()
        && !cell.text.equals(Cells.escapeFormula(label));
  }

  private Optional<String> sameValue(String label) {
    return only(byValue, ParsedNumber.of(label).value())
        .filter(known -> label.length() <= MAX_NUMBER_LENGTH);
  }

  private static <K> Optional<String> only(Map<K, List<String>> groups, K key) {
    List<String> group = groups.getOrDefault(key, List.of());
    return group.size() == 1 ? Optional.of(group.get(0)) : Optional.empty();
  }
}
