package org.neboa.internal.verbs;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Spelling.Marks;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.columns.ModelColumns;
import org.neboa.domain.internal.conditioning.Region;
import org.neboa.domain.internal.conditioning.Region.Range;

/** Reads conditions such as {@code age>=60} against a model's columns. */
public final class Conditions {
  /** Longer signs come first, so that {@code <=} is not read as {@code <}. */
  private static final Pattern SIGN =
      Pattern.compile("\\s*(==|!=|<=|>=|=|<|>)|(?i)\\s+(not\\s+)?in(?![^\\s(\\[])");

  /** A list's value and the comma after it. Quotes count only around a whole value. */
  private static final Pattern ITEM =
      Pattern.compile("\\s*+(?:\"([^\"]*)\"\\s*|'([^']*)'\\s*|([^,]*)),");

  private static final int MOST_LISTED = 1000;
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  private Conditions() {}

  /** The rows that meet them all. Single values come first, since they say most about the rest. */
  public static Region parse(List<String> conditions, Schema schema) {
    Function<Region, Boolean> isRange =
        one -> one.ranges().keySet().stream().anyMatch(i -> Double.isNaN(one.onlyValue(i)));
    return conditions.stream()
        .map(text -> parse(text, schema))
        .sorted(Comparator.comparing(isRange))
        .reduce(Region.EVERYTHING, Region::and);
  }

  /** A name may itself hold a sign, so the longest name that a sign follows is taken. */
  private static Region parse(String given, Schema schema) {
    String text = given.strip();
    Matcher sign = SIGN.matcher(text);
    int end =
        schema.names().stream()
            .filter(text::startsWith)
            .mapToInt(String::length)
            .filter(length -> sign.region(length, text.length()).lookingAt())
            .max()
            .orElse(0);
    if (!sign.region(end, text.length()).find() || sign.start() == 0) {
      throw new InputException(
          "a condition is COLUMN=VALUE, the same with !=, <, <=, > or >=, or COLUMN in A,B, not %s; quote it, since a shell reads < and > itself"
              .formatted(Messages.quoted(given)));
    }
    try {
      int index = schema.indexOf(text.substring(0, sign.start()));
      String rest = text.substring(sign.end()).strip();
      if (sign.group(1) == null) {
        List<String> values = listed(rest, schema.columns().get(index));
        return region(index, schema, sign.group(2) == null ? "=" : "!=", values);
      }
      return region(index, schema, sign.group(1).replace("==", "="), List.of(rest));
    } catch (InputException fault) {
      throw fault.at("in the condition " + Messages.quoted(given));
    }
  }

  /** The list may be in brackets, as in SQL and Python, unless a label starts with that bracket. */
  private static List<String> listed(String text, Column column) {
    boolean isInBrackets =
        text.matches("\\(.*\\)|\\[.*]")
            && column.labels().stream().noneMatch(label -> label.startsWith(text.substring(0, 1)));
    Matcher item = ITEM.matcher((isInBrackets ? text.substring(1, text.length() - 1) : text) + ",");
    List<String> values =
        item.results()
            .limit(MOST_LISTED + 1)
            .map(one -> one.group(one.start(1) >= 0 ? 1 : one.start(2) >= 0 ? 2 : 3).strip())
            .toList();
    if (values.size() > MOST_LISTED) {
      throw new InputException("a list may have up to " + MOST_LISTED + " values");
    }
    return values;
  }

  /** With several values, {@code =} means one of them and {@code !=} none of them. */
  private static Region region(int index, Schema schema, String relation, List<String> texts) {
    Column column = schema.columns().get(index);
    Optional<Marks> marks = schema.layout().marks(column.name());
    boolean isOrder = relation.startsWith("<") || relation.startsWith(">");
    if (isOrder && !column.isNumeric()) {
      throw new InputException(
          "labels have no order, so use =, != or in with " + Messages.listed(column.labels()));
    }
    List<String> codes = marks.filter(own -> !isOrder).map(Marks::blanks).orElse(List.of());
    double[] values =
        texts.stream()
            .filter(
                one ->
                    !(codes.contains(one) || Cells.isBlank(one)) || column.labels().contains(one))
            .mapToDouble(one -> ModelColumns.valueOf(one, column, marks) + 0.0)
            .toArray();
    if (values.length < texts.size() && !relation.equals("!=")) {
      if (isOrder || texts.size() > 1) {
        throw new InputException(
            isOrder ? "it needs a value to compare with" : "a list cannot hold a blank");
      }
      return Region.blank(index);
    }
    Stream<Range> ranges = ranges(relation, Arrays.stream(values).sorted().distinct().toArray());
    return Region.within(index, ranges.map(range -> held(column, range)).toArray(Range[]::new));
  }

  private static Stream<Range> ranges(String relation, double[] sorted) {
    IntFunction<Range> gapBefore =
        i ->
            new Range(
                i == 0 ? -INFINITY : Math.nextUp(sorted[i - 1]),
                i == sorted.length ? INFINITY : Math.nextDown(sorted[i]));
    return switch (relation) {
      case "=" -> Arrays.stream(sorted).mapToObj(value -> new Range(value, value));
      case "!=" -> IntStream.rangeClosed(0, sorted.length).mapToObj(gapBefore);
      case "<=" -> Stream.of(new Range(-INFINITY, sorted[0]));
      case ">=" -> Stream.of(new Range(sorted[0], INFINITY));
      default -> Stream.of(gapBefore.apply(relation.equals("<") ? 0 : 1));
    };
  }

  /** The part of a range that a column can hold. */
  private static Range held(Column column, Range range) {
    double low = Math.ceil(range.low()) + 0.0;
    double high = Math.floor(range.high());
    return column.hasStates()
        ? new Range(Math.max(0, low), Math.min(column.states() - 1, high))
        : column.type() == Column.Type.REAL ? range : new Range(low, high);
  }
}
