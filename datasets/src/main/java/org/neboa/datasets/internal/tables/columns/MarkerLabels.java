package org.neboa.datasets.internal.tables.columns;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.neboa.datasets.internal.tables.cells.ColumnNotes;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Tells a label such as Namibia's NA from the marker of a blank that is spelled like it. */
final class MarkerLabels {
  private static final Set<String> REGIONS =
      Set.of("EU", "UK", "OC", "AN", "EMEA", "APAC", "APJ", "LATAM", "MEA", "MENA", "ANZ");
  private static final Set<String> COUNTRIES = Set.of(Locale.getISOCountries());

  /** The share of the other labels that must be of the marker's kind. */
  private static final double MOST = 0.8;

  private MarkerLabels() {}

  /** Settles the markers in a training file's column of labels. */
  static void settle(TextColumn text, TextRows rows, ColumnNotes notes) {
    if (text.distinct().stream().noneMatch(cell -> cell.isBlank() && cell.text.length() > 1)) {
      return;
    }
    // Each row counts, so that a few mistyped labels do not.
    Map<String, Integer> labels =
        text.listAll()
            .filled()
            .collect(Collectors.toMap(cell -> cell.text, DistinctCell::count, Integer::sum));
    text.takeMarkersAsLabels(
        cell -> {
          boolean looksLikeOne =
              cell.type != StoredType.TEXT
                  && (isAmong(cell.text, labels)
                      || (isShapedLike(cell.text, labels) && !marksBlankNumbers(cell.text, rows)));
          if (looksLikeOne) {
            notes.add(
                text,
                "%1$s is read as a label like the others; --blank %1$s makes it a blank"
                    .formatted(cell.text));
          }
          // A file with types has nulls for its blanks.
          return looksLikeOne || cell.type == StoredType.TEXT;
        });
  }

  /** Whether it is a country or region among others, or a name such as Na or Nan among names. */
  static boolean isAmong(String marker, Map<String, Integer> labels) {
    if (marker.equals("Na") || marker.equals("Nan")) {
      return most(
          labels,
          label -> label.matches(marker.equals("Na") ? "\\p{Lu}\\p{Ll}?" : "\\p{Lu}\\p{Ll}+"));
    }
    Predicate<String> isPlace = label -> COUNTRIES.contains(label) || REGIONS.contains(label);
    return (marker.equals("NA")
            && (most(labels, isPlace) || labels.containsKey("EMEA") || labels.containsKey("APAC")))
        || (marker.equals("na")
            && most(
                labels,
                label -> label.matches("[a-z]+") && isPlace.test(label.toUpperCase(Locale.ROOT))));
  }

  private static boolean isShapedLike(String marker, Map<String, Integer> labels) {
    return marker.matches("NAN?")
        && labels.size() > 2
        && most(
            labels, label -> label.length() == marker.length() && label.matches("[A-Z][A-Z\\d]+"));
  }

  /** R writes NA for the blanks of every column. */
  private static boolean marksBlankNumbers(String marker, TextRows rows) {
    return rows.columns().stream()
        .anyMatch(
            other ->
                other.distinct().stream().anyMatch(cell -> cell.text.equals(marker))
                    && !ColumnContents.isText(other));
  }

  private static boolean most(Map<String, Integer> labels, Predicate<String> test) {
    long passing =
        labels.entrySet().stream()
            .filter(label -> test.test(label.getKey()))
            .mapToLong(Map.Entry::getValue)
            .sum();
    return passing > 0
        && (double) passing
            >= MOST * (double) labels.values().stream().mapToLong(rows -> rows).sum();
  }
}
