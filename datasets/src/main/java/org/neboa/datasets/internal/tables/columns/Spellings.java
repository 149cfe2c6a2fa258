package org.neboa.datasets.internal.tables.columns;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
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
            .filter(cell -> cell.isBlank)
            .max(Comparator.comparingInt(DistinctCell::count))
            .map(cell -> cell.text)
            .orElse("");
    if (!parsed.column.isNumeric()
        || parsed.column.notation().time().isPresent()
        || parsed.text.filled().findAny().isEmpty()) {
      return new Spelling("", "", 0, OptionalInt.empty(), blank);
    }
    IntSummaryStatistics decimals =
        parsed.text.filled().mapToInt(cell -> decimals(cell, parsed.decimal)).summaryStatistics();
    boolean rounded =
        decimals.getMax() <= Spelling.MAX_DECIMALS && !parsed.column.notation().declaredReal();
    Optional<DistinctCell> withUnit =
        parsed.text.filled().filter(cell -> !cell.number.unit().isEmpty()).findFirst();
    String unit = withUnit.map(cell -> cell.number.unit()).orElse("");
    String example = withUnit.map(cell -> cell.text).orElse("");
    boolean follows = example.endsWith(unit);
    String gap = !unit.isEmpty() && example.contains(follows ? " " + unit : unit + " ") ? " " : "";
    return new Spelling(
        follows ? "" : unit + gap,
        follows ? gap + unit : "",
        decimals.getMin() <= Spelling.MAX_DECIMALS ? decimals.getMin() : 0,
        rounded ? OptionalInt.of(decimals.getMax()) : OptionalInt.empty(),
        blank);
  }

  /** The decimals that a cell shows or, if it has an exponent, that its value needs. */
  private static int decimals(DistinctCell cell, char mark) {
    if (cell.text.indexOf('e') >= 0 || cell.text.indexOf('E') >= 0) {
      return Math.max(0, BigDecimal.valueOf(cell.number.value(mark)).stripTrailingZeros().scale());
    }
    int start = cell.text.indexOf(mark) + 1;
    int end = start;
    while (start > 0 && end < cell.text.length() && Character.isDigit(cell.text.charAt(end))) {
      end++;
    }
    return end - start;
  }
}
