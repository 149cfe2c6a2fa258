package org.neboa.datasets.internal.tables.columns;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import org.neboa.api.Spelling;
import org.neboa.datasets.internal.tables.cells.TextColumn.DistinctCell;

/** Works out how a column writes its numbers and its blanks. */
public final class Spellings {
  private Spellings() {}

  public static Spelling of(ParsedColumn parsed) {
    String blank =
        parsed.text.distinct().stream()
            .filter(cell -> cell.isBlank())
            .max(Comparator.comparingInt(DistinctCell::count))
            .map(cell -> cell.text)
            .orElse("");
    if (!parsed.column.isNumeric()
        || parsed.column.notation().time().isPresent()
        || parsed.text.filled().findAny().isEmpty()) {
      return new Spelling("", "", 0, OptionalInt.empty(), blank);
    }
    int least = Integer.MAX_VALUE;
    int most = 0;
    for (DistinctCell cell : parsed.text.filled().toList()) {
      least = Math.min(least, decimals(cell, parsed.decimal, true));
      most = Math.max(most, decimals(cell, parsed.decimal, false));
    }
    boolean rounded = most <= Spelling.MAX_DECIMALS && !parsed.column.notation().declared();
    Optional<DistinctCell> withUnit =
        parsed.text.filled().filter(cell -> !cell.number.unit().isEmpty()).findFirst();
    String unit = withUnit.map(cell -> cell.number.unit()).orElse("");
    String example = withUnit.map(cell -> cell.text).orElse("");
    boolean follows = example.endsWith(unit);
    String gap = !unit.isEmpty() && example.contains(follows ? " " + unit : unit + " ") ? " " : "";
    return new Spelling(
        follows ? "" : unit + gap,
        follows ? gap + unit : "",
        least <= Spelling.MAX_DECIMALS ? least : 0,
        rounded ? OptionalInt.of(most) : OptionalInt.empty(),
        blank);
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
