package org.neboa.api;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.neboa.api.internal.Messages;

/**
 * A column's name and the values it may hold.
 *
 * @param labels of a categorical column, whose cells hold indices into this list; a binary column
 *     has two, or none if it is written as 0 and 1
 */
public record Column(String name, Type type, List<String> labels, Notation notation) {
  /** The most states of a network's variable, and the default of {@link Family#mostLabels}. */
  public static final int MAX_LABELS = 1000;

  /** The most labels that any column has. Only a family that pools the rare ones takes so many. */
  public static final int MAX_POOLED_LABELS = 1_000_000;

  /** Past this, a float64 no longer holds every whole number. */
  private static final double LARGEST_INTEGER = 0x1p53;

  /** What a column holds. */
  public enum Type {
    /** 0 or 1, which may stand for two labels. */
    BINARY,
    /** One of the column's labels. */
    CATEGORICAL,
    /** Whole numbers, each with a probability. */
    INTEGER,
    /** Finite numbers, with a density. */
    REAL;

    /** The narrowest of binary, integer and real that holds these numbers. NaN is a blank. */
    public static Type holding(DoubleStream numbers) {
      return numbers
          .filter(x -> !Double.isNaN(x))
          .mapToObj(x -> x == 0 || x == 1 ? BINARY : isWhole(x) ? INTEGER : REAL)
          .max(Comparator.naturalOrder())
          .orElse(BINARY);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Column {
    labels = List.copyOf(labels);
    String column = "the column " + Messages.quoted(name);
    if (labels.size() > MAX_POOLED_LABELS) {
      throw new InputException(
          column + " passes the limit of " + MAX_POOLED_LABELS + " different labels");
    }
    boolean arePair = type == Type.BINARY && labels.size() == 2;
    if (type == Type.CATEGORICAL ? labels.isEmpty() : !labels.isEmpty() && !arePair) {
      throw new InputException(
          column + " cannot be " + type + " with " + labels.size() + " labels");
    }
    if (new HashSet<>(labels).size() < labels.size()) {
      throw new InputException(column + " has a label twice: " + Messages.listed(labels));
    }
  }

  public Column(String name, Type type, List<String> labels) {
    this(name, type, labels, Notation.PLAIN);
  }

  public static Column time(String name, TimeFormat format) {
    return new Column(name, Type.INTEGER, List.of(), new Notation(Optional.of(format), false));
  }

  public static Column binary(String name) {
    return new Column(name, Type.BINARY, List.of());
  }

  public static Column categorical(String name, List<String> labels) {
    return new Column(name, Type.CATEGORICAL, labels);
  }

  public static Column integer(String name) {
    return new Column(name, Type.INTEGER, List.of());
  }

  public static Column real(String name) {
    return new Column(name, Type.REAL, List.of());
  }

  /** The same numbers or times under the type real. */
  public Column asReal() {
    return new Column(name, Type.REAL, List.of(), notation);
  }

  /** Whether a cell takes one of a few {@link #states}: the column is binary or categorical. */
  public boolean hasStates() {
    return type == Type.BINARY || type == Type.CATEGORICAL;
  }

  /** Whether the cells are numbers to the user, and not labels. */
  public boolean isNumeric() {
    return labels.isEmpty();
  }

  /** Whether its two labels are false and true, in any letter case. */
  public boolean isBoolean() {
    return labels.size() == 2
        && labels.get(0).equalsIgnoreCase("false")
        && labels.get(1).equalsIgnoreCase("true");
  }

  /** How many values a cell can take, or 0 for an integer or real column. */
  public int states() {
    return type == Type.BINARY ? 2 : labels.size();
  }

  /** Each state as the user writes it. */
  public List<String> stateNames() {
    return type == Type.BINARY && isNumeric() ? List.of("0", "1") : labels;
  }

  /** Whether a cell can have this value. NaN is a blank, which any cell can be. */
  public boolean holds(double value) {
    return Double.isNaN(value)
        || switch (type) {
          case BINARY, CATEGORICAL -> value == (int) value && value >= 0 && value < states();
          case INTEGER -> isWhole(value);
          case REAL -> Double.isFinite(value);
        };
  }

  /** A cell's value as the user writes it. */
  public String spell(double value) {
    if (!isNumeric()) {
      return labels.get((int) value);
    }
    Optional<String> text = notation.time().map(time -> time.spell(value));
    text = text.or(() -> notation.standIns().map(writer -> writer.spell((long) value)));
    return text.orElseGet(() -> Messages.number(value));
  }

  /** What {@link #holds} asks for, in words. */
  public String expected() {
    return switch (type) {
      case BINARY -> "0 or 1";
      case CATEGORICAL -> "the index of a label, from 0 to " + (states() - 1);
      case INTEGER -> "a whole number";
      case REAL -> "a finite number";
    };
  }

  private static boolean isWhole(double value) {
    return value == Math.rint(value) && Math.abs(value) <= LARGEST_INTEGER;
  }
}
