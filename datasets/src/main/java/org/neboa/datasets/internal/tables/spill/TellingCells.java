package org.neboa.datasets.internal.tables.spill;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.TableFormat.DateOrder;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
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

  /** A column that is blank in the first rows gets this many later ones that fill it. */
  private static final int FIRST_FILLED = 1000;

  /** For each column, how often each sign has been seen. */
  private final List<Map<Object, Integer>> seen = new ArrayList<>();

  private final boolean[] areTimes;
  private final int[] stillToFill;

  /** In a very wide table nearly any row has some rare cell, and the heap has no room for all. */
  private int room;

  TellingCells(TextRows kept) {
    areTimes = new boolean[kept.allColumns().size()];
    stillToFill = new int[areTimes.length];
    room = Math.max(FIRST_FILLED / 10, kept.size() / 5);
    for (TextColumn column : kept.allColumns()) {
      int index = seen.size();
      seen.add(new HashMap<>());
      Optional<String> first = column.filled().map(cell -> cell.text).findFirst();
      areTimes[index] = first.filter(COMPACT_DATE.asMatchPredicate().or(Cells::isTime)).isPresent();
      stillToFill[index] = first.isEmpty() ? FIRST_FILLED : 0;
      column.distinct().forEach(cell -> wantedRows(index, cell));
    }
  }

  BitSet rowsOf(TextRows batch) {
    IntStream columns = TextRows.indices(areTimes.length, batch.size());
    BitSet chosen = new BitSet();
    columns.mapToObj(i -> rowsOf(i, batch.allColumns().get(i))).toList().forEach(chosen::or);
    chosen.stream().skip(room).findFirst().ifPresent(row -> chosen.clear(row, batch.size()));
    room -= chosen.cardinality();
    for (int i = 0; i < stillToFill.length; i++) {
      for (int row = 0; row < batch.size() && stillToFill[i] > 0; row++) {
        if (!batch.allColumns().get(i).at(row).isBlank()) {
          chosen.set(row);
          stillToFill[i]--;
        }
      }
    }
    return chosen;
  }

  private BitSet rowsOf(int index, TextColumn column) {
    int[] wanted = new int[column.distinct().size()];
    column.distinct().forEach(cell -> wanted[cell.index] = wantedRows(index, cell));
    BitSet rows = new BitSet();
    for (int row = 0, left = Arrays.stream(wanted).sum(); left > 0 && row < column.size(); row++) {
      if (wanted[column.indexAt(row)]-- > 0) {
        rows.set(row);
        left--;
      }
    }
    return rows;
  }

  /** How many of a cell's rows are needed for each of its signs to have been seen enough. */
  private int wantedRows(int column, DistinctCell cell) {
    int wanted = 0;
    for (Object sign : signs(cell, areTimes[column])) {
      int before = seen.get(column).merge(sign, cell.count(), Integer::sum) - cell.count();
      wanted = Math.max(wanted, BlankCodes.LEAST_ROWS - before);
    }
    return Math.min(wanted, cell.count());
  }

  /** What a cell shows: its form, unless it is any word, and what its own digits add to that. */
  private static List<Object> signs(DistinctCell cell, boolean mayBeTime) {
    ParsedTime time = mayBeTime ? ParsedTime.of(cell.text, true).orElse(null) : null;
    if (time != null) {
      List<DateOrder> possible =
          Stream.of(DateOrder.values()).filter(order -> time.time(order).isPresent()).toList();
      String zone = time.get(ParsedTime.Field.ZONE);
      // A stored time has one form, whether it is a midnight or has a fraction or not.
      int decimals = time.get(ParsedTime.Field.FRACTION).replaceAll("0+$", "").length();
      String fineness = decimals + " " + cell.text.contains("00:00:00");
      return List.of(cell.form, possible, zone, fineness, time.get(ParsedTime.Field.YEAR));
    }
    if (cell.text.length() < 2 && cell.text.matches("[01]?")) {
      return List.of();
    }
    if (!cell.number.isNumber() || Cells.isCode(cell.text)) {
      return List.of(cell.isBlank() ? cell.text : cell.number.isNumber() ? "code" : "word");
    }
    double value = cell.number.value();
    boolean mayBeVersion =
        cell.text.endsWith("0") && cell.text.indexOf('.') == cell.text.length() - 3;
    Object sign = Cells.isUsualCode(value) ? value : value < 0 ? "negative" : "positive";
    return List.of(sign, cell.number.mark() + cell.number.unit(), mayBeVersion);
  }
}
