package org.neboa.datasets.internal.tables;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds which of a model's labels a cell of a later file means. */
final class KnownLabels {
  /** Longer numbers may differ past the digits that a float64 holds. */
  private static final int LONGEST_NUMBER = 15;

  private final Set<String> exact;
  private final Map<Double, List<String>> byValue;
  private final Map<String, List<String>> byLetters;

  KnownLabels(List<String> labels) {
    exact = Set.copyOf(labels);
    byValue =
        labels.stream()
            .filter(Cells::isNumber)
            .collect(Collectors.groupingBy(label -> Numeral.of(label).value()));
    byLetters = labels.stream().collect(Collectors.groupingBy(Cells::folded));
  }

  /**
   * The label that is written so; else the only one of that value, since a spreadsheet writes 501
   * for 00501; else the only one with those letters; else the cell's own, which is unseen.
   */
  String match(TextColumn.Entry cell) {
    if (exact.contains(cell.text)) {
      return cell.text;
    }
    String label = cell.label();
    return Optional.of(label)
        .filter(exact::contains)
        .or(() -> sameValue(label))
        .or(() -> only(byLetters, Cells.folded(label)))
        .orElse(label);
  }

  /** Whether the cell has a known label's letters, but in another case or Unicode form. */
  boolean isRespelled(TextColumn.Entry cell) {
    String label = match(cell);
    return exact.contains(label)
        && sameValue(cell.text).isEmpty()
        && !cell.text.equals(label)
        && !cell.text.equals(Cells.defused(label));
  }

  private Optional<String> sameValue(String label) {
    return only(byValue, Numeral.of(label).value())
        .filter(known -> label.length() <= LONGEST_NUMBER);
  }

  private static <K> Optional<String> only(Map<K, List<String>> groups, K key) {
    return Optional.ofNullable(groups.get(key))
        .filter(alike -> alike.size() == 1)
        .map(alike -> alike.get(0));
  }
}
