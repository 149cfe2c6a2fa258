package org.neboa.datasets.internal.tables.cells;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.LongToIntFunction;
import java.util.stream.Stream;
import org.neboa.api.Schema;

/**
 * What is known of an open table before its rows.
 *
 * @param names the data's columns, whose types mean nothing yet
 * @param unnamed how many columns to their left are not data
 * @param places how a message refers to the row with a {@link Line#number}
 * @param hasDecimalPoints whether the format itself says that numbers have a decimal point
 * @param omitsBlanks whether a column of blanks may leave no trace, as in JSON from Spark
 * @param dtypes the types that pandas gave the columns, by their names, if it wrote the file
 * @param parts for a folder, the delivery that holds the row with a {@link Line#number}
 */
public record SourceLayout(
    Schema names,
    int unnamed,
    LongFunction<String> places,
    char separator,
    boolean hasDecimalPoints,
    boolean omitsBlanks,
    Map<String, String> dtypes,
    Optional<LongToIntFunction> parts) {
  /** Of one file. */
  public SourceLayout(
      Schema names,
      int unnamed,
      LongFunction<String> places,
      char separator,
      boolean hasDecimalPoints,
      boolean omitsBlanks,
      Map<String, String> dtypes) {
    this(
        names, unnamed, places, separator, hasDecimalPoints, omitsBlanks, dtypes, Optional.empty());
  }

  /** The same format with other columns and some more after them, and other places and parts. */
  public SourceLayout with(
      Schema first,
      List<String> more,
      LongFunction<String> place,
      Optional<LongToIntFunction> part) {
    List<String> all = Stream.concat(first.names().stream(), more.stream()).toList();
    Schema others = more.isEmpty() ? first : RowSource.named(all);
    return new SourceLayout(
        others, 0, place, separator, hasDecimalPoints, omitsBlanks, dtypes, part);
  }

  public int width() {
    return unnamed + names.width();
  }
}
