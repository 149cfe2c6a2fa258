package org.neboa.datasets.internal.tables.columns;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Notation;
import org.neboa.api.Spelling.Marks;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Reads columns of labels. An instance finds which of a model's labels a later cell means. */
public final class LabelColumns {
  /** Longer numbers may differ past the digits that a float64 holds. */
  private static final int MAX_NUMBER_LENGTH = 15;

  private final Map<String, Integer> exact;
  private final Map<Double, List<String>> byValue;
  private final Map<String, List<String>> byFoldedText;

  LabelColumns(List<String> labels) {
    exact = indices(labels, 0);
    Stream<String> numbers = labels.stream().filter(Cells::isNumber);
    byValue = numbers.collect(Collectors.groupingBy(label -> ParsedNumber.of(label).value()));
    byFoldedText = labels.stream().collect(Collectors.groupingBy(Matching::fold));
  }

  /** Takes the labels from the column itself. With no type given, two labels make it binary. */
  static ParsedColumn read(TextColumn text, Optional<Column.Type> given, ColumnNotes notes) {
    List<String> labels = sorted(text, text.listAll().filled().map(DistinctCell::label), 0);
    if (labels.isEmpty() || (given.equals(Optional.of(Column.Type.BINARY)) && labels.size() != 2)) {
      String has = Messages.count(labels.size(), "label") + ": " + Messages.listed(labels);
      throw new InputException(
          "the column %s cannot be %s, since it has %s"
              .formatted(Messages.quoted(text.name()), given.orElse(Column.Type.CATEGORICAL), has));
    }
    if (labels.stream().map(Matching::fold).distinct().count() < labels.size()) {
      notes.add(text, "some labels differ only in letter case or Unicode form, but are kept apart");
    }
    Column.Type inferred = labels.size() == 2 ? Column.Type.BINARY : Column.Type.CATEGORICAL;
    Notation notation = new Notation(Optional.empty(), given.isPresent());
    Column column = new Column(text.name(), given.orElse(inferred), labels, notation);
    Map<String, Integer> indices = indices(labels, 0);
    TextColumn.Values values = text.values(cell -> requireNonNull(indices.get(cell.label())));
    return new ParsedColumn(text, column, values, null);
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

  /**
   * The label with the same text; else the only one with the same value, since a spreadsheet writes
   * 501 for 00501; else the only one that differs in case or Unicode form; else the cell itself.
   */
  String match(String text) {
    String label = exact.containsKey(text) ? text : Cells.toLabel(text);
    return exact.containsKey(label)
        ? label
        : sameValue(label).or(() -> only(byFoldedText, Matching.fold(label))).orElse(label);
  }

  /** Reads a column with the model's labels, followed by any that it has not seen. */
  ParsedColumn read(TextColumn text, Column model, Function<DistinctCell, String> match) {
    Stream<String> others = text.filled().map(match).filter(label -> indexOf(label) < 0);
    List<String> unseen = sorted(text, others, model.states());
    Map<String, Integer> added = indices(unseen, model.states());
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
    String label = match(cell.text);
    boolean isWritten = cell.text.equals(label) || cell.text.equals(Cells.escapeFormula(label));
    return exact.containsKey(label) && !isWritten && sameValue(cell.text).isEmpty();
  }

  private Optional<String> sameValue(String label) {
    return only(byValue, ParsedNumber.of(label).value())
        .filter(known -> label.length() <= MAX_NUMBER_LENGTH);
  }

  private static <K> Optional<String> only(Map<K, List<String>> groups, K key) {
    List<String> group = groups.getOrDefault(key, List.of());
    return group.size() == 1 ? Optional.of(group.get(0)) : Optional.empty();
  }

  /** The different ones, in order. The column has {@code others} besides these. */
  private static List<String> sorted(TextColumn text, Stream<String> labels, int others) {
    List<String> distinct = labels.distinct().toList();
    if (others + distinct.size() > Column.MAX_POOLED_LABELS) {
      throw tooMany(text.name());
    }
    return inOrder(distinct);
  }

  /** The end of an error about a cell that would do as a label. */
  static String advice(TextColumn text) {
    String type = Messages.argument(text.name() + "=categorical");
    return ", or give --type " + type + ", which publishes its real values as labels";
  }

  public static InputException tooMany(String column) {
    String flags = Messages.argument(column) + " or --type " + Messages.argument(column + "=id");
    return new InputException(
        "the column %s passes the limit of %s different labels; fit with --ignore %s"
            .formatted(Messages.quoted(column), Column.MAX_POOLED_LABELS, flags));
  }

  /** Numbers by value, then words by their characters. */
  public static List<String> inOrder(Collection<String> distinct) {
    return distinct.stream()
        .map(label -> Map.entry(ParsedNumber.of(label).value(), label))
        .sorted(Map.Entry.<Double, String>comparingByKey().thenComparing(Map.Entry::getValue))
        .map(Map.Entry::getValue)
        .toList();
  }

  private static Map<String, Integer> indices(List<String> labels, int first) {
    Map<String, Integer> indices = new HashMap<>();
    labels.forEach(label -> indices.put(label, first + indices.size()));
    return indices;
  }
}
