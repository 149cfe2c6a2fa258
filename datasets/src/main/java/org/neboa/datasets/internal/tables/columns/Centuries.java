package org.neboa.datasets.internal.tables.columns;

import java.time.Year;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.neboa.api.TableFormat.DateOrder;
import org.neboa.api.TimeFormat;
import org.neboa.datasets.internal.tables.cells.ParsedTime;

/** Chooses the hundred years that a column's two-digit years stand for. */
final class Centuries {
  private static final int USUAL = TimeFormat.USUAL_FIRST_YEAR;

  /** Years that would all be from this one on are of the century before. */
  private static final int FAR_FUTURE = 2040;

  private static final Pattern BIRTHS =
      Pattern.compile("(?i).*(birth|born|dob(?!\\p{L})|geburt|nacim|nasci|naissance).*");

  private Centuries() {}

  /** The first of them. They leave room on both sides of the column's years, for later files. */
  static int firstYear(String column, Collection<ParsedTime> cells, DateOrder order) {
    List<ParsedTime> dated =
        cells.stream().filter(cell -> cell.has(ParsedTime.Field.YEAR)).toList();
    Predicate<ParsedTime> isShort =
        cell -> cell.get(cell.holding(ParsedTime.Field.YEAR, order)).length() <= 2;
    boolean anyShort = dated.stream().anyMatch(isShort);
    int[] years =
        dated.stream()
            .filter(cell -> !anyShort || isShort.test(cell))
            .flatMap(cell -> cell.time(order).stream())
            .mapToInt(time -> time.getYear())
            .distinct()
            .sorted()
            .toArray();
    if (years.length == 0) {
      return USUAL;
    }
    int first = years[0];
    int last = years[years.length - 1];
    if (anyShort) {
      // The years lie on a circle, which is cut at its widest gap unless the usual one is nearly as
      // wide.
      int widest = (first + 100 - last) * 3 / 2;
      for (int i = 1; i < years.length; i++) {
        if (years[i] - years[i - 1] > widest) {
          widest = years[i] - years[i - 1];
          first = years[i] - 100;
          last = years[i - 1];
        }
      }
      int now = Year.now(ZoneOffset.UTC).getValue();
      boolean areBirths = BIRTHS.matcher(column).matches();
      if (areBirths && last > now && years.length == 100) {
        return now - 99;
      }
      int back = first >= FAR_FUTURE || (areBirths && last > now) ? 100 : 0;
      first -= back;
      last -= back;
    }
    if (first >= USUAL + 10 && last < USUAL + 90) {
      return USUAL;
    }
    // A round year, where one will do, does not give away the column's extremes.
    int centred = (first + last - 99) / 2;
    int round = (centred + 5) / 10 * 10;
    return round <= first && last < round + 100 ? round : Math.max(centred, last - 99);
  }
}
