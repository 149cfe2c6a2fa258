package org.neboa.datasets.internal.tables.spill;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.neboa.api.TableFormat.DateOrder;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.ParsedTime;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.columns.BlankCodes;

/**
 * Finds the rows with a cell that could change how its column is read, such as the first code with
 * a leading zero. However rare those are, a survey must have them.
 */
final class TellingCells {
  private static final Pattern COMPACT_DATE = Pattern.compile("(1[89]|2[01])\\d{4,12}");

  /** For each column, how often each sign has been seen. */
  private final List<Map<String, Integer>> seen = new ArrayList<>();

  private final boolean[] areTimes;

  TellingCells(TextRows kept) {
    areTimes = new boolean[kept.allColumns().size()];
    for (TextColumn column : kept.allColumns()) {
      int index = seen.size();
      seen.add(new HashMap<>());
      areTimes[index] =
          column
              .filled()
              .limit(1)
              .anyMatch(
                  cell -> Cells.isTime(cell.text) || COMPACT_DATE.matcher(cell.text).matches());
      column.distinct().forEach(cell -> tells(index, cell.text, cell.count()));
    }
  }

  boolean areIn(Line line) {
    boolean any = false;
    for (int i = 0; i < areTimes.length; i++) {
      any |= tells(i, line.cell(i), 1);
    }
    return any;
  }

  private boolean tells(int column, String cell, int rows) {
    boolean any = false;
    for (String sign : areTimes[column] ? signsOfTime(cell) : signs(cell)) {
      any |= seen.get(column).merge(sign, rows, Integer::sum) <= BlankCodes.LEAST_ROWS;
    }
    return any;
  }

  private static List<String> signs(String cell) {
    if (cell.isEmpty() || cell.equals("0") || cell.equals("1")) {
      return List.of();
    }
    if (Cells.isBlank(cell)) {
      return List.of(cell);
    }
    ParsedNumber number = ParsedNumber.of(cell);
    if (!number.isNumber() || Cells.isCode(cell)) {
      return List.of(number.isNumber() ? "code" : "word");
    }
    return List.of(
        BlankCodes.isUsual(number.value())
            ? Double.toString(number.value())
            : number.value() < 0 ? "negative" : "positive",
        number.mark().map(String::valueOf).orElse("") + number.unit(),
        cell.length() > 3 && cell.endsWith("0") && cell.charAt(cell.length() - 3) == '.'
            ? "version"
            : "");
  }

  /** A time's layout, the orders in which it is possible, and its year. */
  private static List<String> signsOfTime(String cell) {
    ParsedTime time = ParsedTime.of(cell, true).orElse(null);
    if (time == null) {
      return signs(cell);
    }
    return List.of(
        time.rewritten(ParsedTime.Field::name, text -> text)
            + time.get(ParsedTime.Field.ZONE)
            + time.get(ParsedTime.Field.FRACTION).length(),
        Stream.of(DateOrder.values())
            .filter(order -> time.time(order).isPresent())
            .toList()
            .toString(),
        time.get(ParsedTime.Field.YEAR));
  }
}
