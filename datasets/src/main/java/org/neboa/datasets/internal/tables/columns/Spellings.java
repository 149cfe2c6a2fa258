package org.neboa.datasets.internal.tables.columns;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.neboa.api.Spelling;
import org.neboa.api.Spelling.Marks;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Works out how a column writes its numbers and its blanks. */
final class Spellings {
  private Spellings() {}

  /** {@code declared} are the codes for a blank that the user gave. */
  static Spelling of(ParsedColumn parsed, Collection<String> declared) {
    TextColumn text = parsed.text();
    Set<String> codes = new LinkedHashSet<>(declared);
    String blank = "";
    int blanks = 0;
    for (DistinctCell cell : text.distinct().stream().filter(DistinctCell::isBlank).toList()) {
      // Among labels, a marker such as NA could have been a label too.
      if (cell.isBlankCode() || (!parsed.column().isNumeric() && cell.text.length() > 1)) {
        codes.add(withPoint(cell, parsed.decimal()));
      }
      blank = cell.count() > blanks ? withPoint(cell, parsed.decimal()) : blank;
      blanks = Math.max(blanks, cell.count());
    }
    if (!parsed.isNumber() || text.isEmpty()) {
      Marks marks = new Marks("", false, "", false, List.copyOf(codes));
      return new Spelling("", "", 0, OptionalInt.empty(), blank, Optional.of(marks));
    }
    int least = Integer.MAX_VALUE;
    int most = 0;
    for (DistinctCell cell : text.filled().toList()) {
      least = Math.min(least, decimals(cell, parsed.decimal(), true));
      most = Math.max(most, decimals(cell, parsed.decimal(), false));
    }
    boolean rounded = most <= Spelling.MAX_DECIMALS && !parsed.column().notation().declared();
    Optional<DistinctCell> withUnit =
        text.filled().filter(cell -> !cell.number.unit().isEmpty()).findFirst();
    String unit = withUnit.map(cell -> cell.number.unit()).orElse("");
    String example = withUnit.map(cell -> cell.text).orElse("");
    boolean follows = example.endsWith(unit);
    String gap = !unit.isEmpty() && example.contains(follows ? " " + unit : unit + " ") ? " " : "";
    String sign = text.filled().map(cell -> cell.unit).max(Comparator.naturalOrder()).orElse("");
    boolean areShares = most > 0 && text.all(cell -> Math.abs(parsed.number(cell)) <= 1);
    boolean fractions = sign.isEmpty() && (Percentages.areStored(text) || areShares);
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
    boolean isPlain = value == cell.number.withPoint() && !cell.number.isAmbiguous();
    return Double.isNaN(value) || isPlain ? cell.text : Messages.number(value);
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
