package org.neboa.datasets.internal.tables.columns;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/**
 * Tells a label such as Namibia's NA from a blank's marker that is spelled like it, by the column's
 * other labels. Each is weighed by its rows, so that a few mistyped labels do not count.
 */
record MarkerLabels(Set<String> labels, ToLongFunction<String> rows) {
  private static final Set<String> REGIONS =
      Set.of("EU", "UK", "OC", "AN", "EMEA", "APAC", "APJ", "LATAM", "MEA", "MENA", "ANZ");
  private static final Set<String> COUNTRIES = Set.of(Locale.getISOCountries());

  /** The share of the other labels that must be of the marker's kind. */
  private static final double MOST = 0.8;

  /** Settles the markers in a training file's column of labels. */
  static void settle(TextColumn text, TextRows file, ColumnNotes notes) {
    if (text.distinct().stream().noneMatch(cell -> cell.isBlank() && cell.text.length() > 1)) {
      return;
    }
    Map<String, Integer> counts = new HashMap<>();
    text.listAll().filled().forEach(cell -> counts.merge(cell.text, cell.count(), Integer::sum));
    MarkerLabels others = new MarkerLabels(counts.keySet(), label -> counts.getOrDefault(label, 0));
    String note = "%1$s is read as a label like the others; --blank %1$s makes it a blank";
    text.takeMarkersAsLabels(
        cell -> {
          // A file with types has nulls for its blanks.
          boolean isText = cell.type == StoredType.TEXT;
          if (!isText && (others.include(cell.text) || others.resemble(cell.text, file))) {
            notes.add(text, note.formatted(cell.text));
            return true;
          }
          return isText;
        });
  }

  /** Whether it is a country or region among others, or a name such as Na or Nan among names. */
  boolean include(String marker) {
    Predicate<String> isPlace = label -> COUNTRIES.contains(label) || REGIONS.contains(label);
    return switch (marker) {
      case "Na" -> most(label -> label.matches("\\p{Lu}\\p{Ll}?"));
      case "Nan" -> most(label -> label.matches("\\p{Lu}\\p{Ll}+"));
      case "NA" -> most(isPlace) || labels.contains("EMEA") || labels.contains("APAC");
      case "na" -> most(own -> own.matches("[a-z]+") && isPlace.test(own.toUpperCase(Locale.ROOT)));
      default -> false;
    };
  }

  /** R writes NA for the blanks of every column, so no column of numbers may have it. */
  private boolean resemble(String marker, TextRows file) {
    return marker.matches("NAN?")
        && labels.size() > 2
        && most(label -> label.length() == marker.length() && label.matches("[A-Z][A-Z\\d]+"))
        && file.columns().stream()
            .filter(other -> other.distinct().stream().anyMatch(cell -> cell.text.equals(marker)))
            .allMatch(NumberLikeCells::isText);
  }

  private boolean most(Predicate<String> test) {
    double passing = (double) labels.stream().filter(test).mapToLong(rows).sum();
    return passing > 0 && passing >= MOST * (double) labels.stream().mapToLong(rows).sum();
  }
}
