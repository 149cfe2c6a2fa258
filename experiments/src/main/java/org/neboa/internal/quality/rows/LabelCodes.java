package org.neboa.internal.quality.rows;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;

/** Gives the labels of one column the same codes in every table. */
final class LabelCodes {
  private final Map<String, Integer> codes = new HashMap<>();
  private final Map<String, List<String>> byMeaning;

  /** The training labels keep their indices, and any others get the codes after those. */
  LabelCodes(List<String> training) {
    training.forEach(label -> codes.put(label, codes.size()));
    byMeaning = training.stream().collect(Collectors.groupingBy(LabelCodes::meaning));
  }

  int of(String label) {
    if (codes.containsKey(label)) {
      return codes.get(label);
    }
    List<String> alike = byMeaning.getOrDefault(meaning(label), List.of());
    return codes.computeIfAbsent(alike.size() == 1 ? alike.get(0) : label, unseen -> codes.size());
  }

  /** Other tools write 501 for 00501, 1.0 for 1, and TRUE for True. */
  private static String meaning(String label) {
    double value = ParsedNumber.of(label).value();
    // Past 15 digits, different codes may have the same float64.
    return Double.isNaN(value) || label.length() > 15 ? Cells.fold(label) : Messages.number(value);
  }
}
