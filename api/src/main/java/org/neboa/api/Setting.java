package org.neboa.api;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import org.neboa.api.internal.Messages;

/**
 * One setting of a family: its name, its default and how its text is read.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
  /** The text that leaves a value to the family, which chooses it from the data. */
  public static final String AUTO = "auto";

  private final String name;
  private final String description;
  private final String expected;
  private final Function<String, Optional<T>> parser;
  private final String defaultText;
  private final boolean adjustable;

  private Setting(
      String name, String description, String expected, Function<String, Optional<T>> parser) {
    this(name, description, expected, parser, AUTO, false);
  }

  private Setting(
      String name,
      String description,
      String expected,
      Function<String, Optional<T>> parser,
      String defaultText,
      boolean adjustable) {
    this.name = name;
    this.description = description;
    this.expected = expected;
    this.parser = parser;
    this.defaultText = defaultText;
    this.adjustable = adjustable;
  }

  /**
   * A whole number from {@code min} to {@code max}. Like all settings, it starts as {@link #AUTO}.
   */
  public static Setting<Integer> integer(String name, int min, int max, String description) {
    return new Setting<>(
        name,
        description,
        "a whole number from " + min + " to " + max,
        text ->
            number(text)
                .filter(x -> x >= min && x <= max && x == Math.rint(x))
                .map(Double::intValue));
  }

  /** A finite number that passes a test, which {@code expected} puts into words. */
  public static Setting<Double> real(
      String name, DoublePredicate allowed, String expected, String description) {
    return new Setting<>(name, description, expected, text -> number(text).filter(allowed::test));
  }

  public static Setting<Double> positive(String name, String description) {
    return real(name, x -> x > 0, "a positive number", description);
  }

  public static Setting<Double> nonNegative(String name, String description) {
    return real(name, x -> x >= 0, "0 or more", description);
  }

  /** A number from 0 to 1. */
  public static Setting<Double> share(String name, String description) {
    return real(name, x -> x >= 0 && x <= 1, "from 0 to 1", description);
  }

  /** True or false, which may also be written as in YAML: yes or no, on or off. */
  public static Setting<Boolean> flag(String name, String description) {
    Map<String, Boolean> words =
        Map.of("true", true, "yes", true, "on", true, "false", false, "no", false, "off", false);
    return new Setting<>(
        name,
        description,
        "true or false",
        text -> Optional.ofNullable(words.get(text.toLowerCase(Locale.ROOT))));
  }

  /** One of some constants, spelled in lower case with hyphens. */
  public static <E extends Enum<E>> Setting<E> choice(
      String name, List<E> choices, String description) {
    return new Setting<>(
        name,
        description,
        "one of " + Messages.listed(choices.stream().map(Setting::spell).toList()),
        text ->
            choices.stream().filter(choice -> spell(choice).equalsIgnoreCase(text)).findFirst());
  }

  /** Text that the family parses itself. */
  public static Setting<String> text(String name, String expected, String description) {
    return new Setting<>(name, description, expected, Optional::of);
  }

  public Setting<T> byDefault(T value) {
    return new Setting<>(name, description, expected, parser, spell(value), adjustable);
  }

  /** This setting, left to the family again. */
  public Setting<T> withoutDefault() {
    return new Setting<>(name, description, expected, parser, AUTO, adjustable);
  }

  /** This setting, marked as one that can be changed on a fitted model. */
  public Setting<T> adjustable() {
    return new Setting<>(name, description, expected, parser, defaultText, true);
  }

  public boolean isAdjustable() {
    return adjustable;
  }

  public String name() {
    return name;
  }

  public String description() {
    return description;
  }

  /** The values allowed, in words. */
  public String expected() {
    return expected;
  }

  public String defaultText() {
    return defaultText;
  }

  /** The error for a text that is not among the values allowed. */
  public InputException refusal(String text) {
    return new InputException(
        "the setting '%s' must be %s, not %s".formatted(name, expected, Messages.quoted(text)));
  }

  T parse(String text) {
    return parser.apply(text).orElseThrow(() -> refusal(text));
  }

  static String spell(Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
    return value instanceof Double real && Double.isFinite(real)
        ? BigDecimal.valueOf(real).stripTrailingZeros().toPlainString()
        : value.toString().strip();
  }

  private static Optional<Double> number(String text) {
    try {
      return Optional.of(new BigDecimal(text).doubleValue()).filter(Double::isFinite);
    } catch (NumberFormatException notANumber) {
      return Optional.empty();
    }
  }
}
