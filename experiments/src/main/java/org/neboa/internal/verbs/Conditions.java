package org.neboa.internal.verbs;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Spelling.Marks;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.columns.ModelColumns;
import org.neboa.domain.internal.conditioning.Region;

/** Reads conditions such as {@code age>=60} against a model's columns. */
public final class Conditions {
  /** Longer signs come first, so that {@code <=} is not read as {@code <}. */
  private static final Pattern SIGN = Pattern.compile("\\s*(==|!=|<=|>=|=|<|>)");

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
          "a condition is COLUMN=VALUE, or the same with !=, <, <=, > or >=, not %s; quote it, since a shell reads < and > itself"
              .formatted(Messages.quoted(given)));
    }
    try {
      int index = schema.indexOf(text.substring(0, sign.start()));
      String relation = sign.group(1).equals("==") ? "=" : sign.group(1);
      return region(index, schema, relation, text.substring(sign.end()).strip());
    } catch (InputException fault) {
      throw fault.at("in the condition " + Messages.quoted(given));
    }
  }

  private static Region region(int index, Schema schema, String relation, String text) {
    Column column = schema.columns().get(index);
    Optional<Marks> marks = schema.layout().marks(column.name());
    boolean isOrder = relation.startsWith("<") || relation.startsWith(">");
    if (isOrder && !column.isNumeric()) {
      throw new InputException(
          "labels have no order, so use = or != with one of " + Messages.listed(column.labels()));
    }
    boolean isCode = !isOrder && marks.filter(own -> own.blanks().contains(text)).isPresent();
    if ((isCode || Cells.isBlank(text)) && !column.labels().contains(text)) {
      if (isOrder) {
        throw new InputException("it needs a value to compare with");
      }
      return relation.equals("=") ? Region.blank(index) : Region.within(index, Region.Range.ANY);
    }
    double value = ModelColumns.valueOf(text, column, marks);
    Region.Range below =
        held(column, -INFINITY, relation.equals("<=") ? value : Math.nextDown(value));
    Region.Range above = held(column, relation.equals(">=") ? value : Math.nextUp(value), INFINITY);
    return switch (relation) {
      case "=" -> Region.within(index, held(column, value, value));
      case "!=" -> Region.within(index, below, above);
      case "<", "<=" -> Region.within(index, below);
      default -> Region.within(index, above);
    };
  }

  /** The part of a range that a column can hold. */
  private static Region.Range held(Column column, double low, double high) {
    if (column.type() == Column.Type.REAL) {
      return new Region.Range(low, high);
    }
    return column.hasStates()
        ? new Region.Range(
            Math.max(0, Math.ceil(low)), Math.min(column.states() - 1, Math.floor(high)))
        : new Region.Range(Math.ceil(low) + 0.0, Math.floor(high));
  }
}
