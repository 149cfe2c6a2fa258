package org.neboa.datasets.internal.tables.columns;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.layout.Marks;
import org.neboa.api.internal.layout.Spelling;
import org.neboa.datasets.internal.tables.cells.DistinctCell;

/** Works out how a column writes its numbers and its blanks. */
public final class Spellings {
  private Spellings() {}

  /** {@code declared} are the codes for a blank that the user gave. */
  public static Spelling of(ParsedColumn parsed, Collection<String> declared) {
    Set<String> codes = new LinkedHashSet<>(declared);
    // Among labels, a marker such as NA could have been a label too.
    parsed.text().distinct().stream()
        .filter(
            cell ->
                cell.isBlankCode()
                    || (cell.isBlank() && !parsed.column().isNumeric() && cell.text.length() > 1))
        .forEach(cell -> codes.add(withPoint(cell, parsed.decimal())));
    String blank =
        parsed.text().distinct().stream()
            .filter(cell -> cell.isBlank())
            .max(Comparator.comparingInt(DistinctCell::count))
            .map(cell -> withPoint(cell, parsed.decimal()))
            .orElse("");
    if (!parsed.column().isNumeric()
        || parsed.column().notation().time().isPresent()
        || parsed.text().filled().findAny().isEmpty()) {
      return new Spelling(
          "",
          "",
          0,
          OptionalInt.empty(),
          blank,
          Optional.of(new Marks("", false, "", false, List.copyOf(codes))));
    }
    int least = Integer.MAX_VALUE;
    int most = 0;
    for (DistinctCell cell : parsed.text().filled().toList()) {
      least = Math.min(least, decimals(cell, parsed.decimal(), true));
      most = Math.max(most, decimals(cell, parsed.decimal(), false));
    }
    boolean rounded = most <= Spelling.MAX_DECIMALS && !parsed.column().notation().declared();
    Optional<DistinctCell> withUnit =
        parsed.text().filled().filter(cell -> !cell.number.unit().isEmpty()).findFirst();
    String unit = withUnit.map(cell -> cell.number.unit()).orElse("");
    String example = withUnit.map(cell -> cell.text).orElse("");
    boolean follows = example.endsWith(unit);
    String gap = !unit.isEmpty() && example.contains(follows ? " " + unit : unit + " ") ? " " : "";
    String sign =
        parsed.text().filled().map(cell -> cell.unit).max(Comparator.naturalOrder()).orElse("");
    boolean fractions =
        sign.isEmpty()
            && (Percentages.areStored(parsed.text())
                || (most > 0
                    && parsed
                        .text()
                        .filled()
                        .allMatch(cell -> Math.abs(parsed.number(cell)) <= 1)));
    boolean isBit = parsed.column().hasStates() && sign.isEmpty() && !fractions && codes.isEmpty();
    Marks marks = new Marks(parsed.shownMark(), most >= 3, sign, fractions, List.copyOf(codes));
    return new Spelling(
        follows ? "" : unit + gap,
        follows ? gap + unit : "",
        least <= Spelling.MAX_DECIMALS ? least : 0,
        rounded ? OptionalInt.of(most) : OptionalInt.empty(),
        blank,
        isBit ? Optional.empty() : Optional.of(marks));
  }

  /** A marker as samples write it. */
  private static String withPoint(DistinctCell cell, char decimal) {
    double value = cell.number.value(decimal);
    return Double.isNaN(value) || (value == cell.number.withPoint() && !cell.number.isAmbiguous())
        ? cell.text
        : Messages.number(value);
  }

  /** The decimals that a cell's value needs, and if asked the zeros that are written after them. */
  private static int decimals(DistinctCell cell, char mark, boolean withZeros) {
    if (cell.text.indexOf('e') >= 0 || cell.text.indexOf('E') >= 0) {
      return Math.max(0, BigDecimal.valueOf(cell.number.value(mark)).stripTrailingZeros().scale());
    }
    int start = cell.text.indexOf(cell.type.isNumber() ? '.' : mark) + 1;
    int end = start;
    while (start > 0 && end < cell.text.length() && Character.isDigit(cell.text.charAt(end))) {
      end++;
    }
    while (!withZeros && end > start && cell.text.charAt(end - 1) == '0') {
      end--;
    }
    return end - start;
  }
}
