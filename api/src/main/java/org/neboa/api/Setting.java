package org.neboa.api;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.neboa.api.internal.Messages;

/**
 * One setting of a family: its name, its default and how its text is read. Make one with a factory
 * such as {@link #integer}. It starts as {@link #AUTO}.
 *
 * @param <T> the type of its value
 * @param expected the values allowed, in words
 * @param parser gives nothing for a text that is not allowed
 * @param isAdjustable whether it can be changed on a fitted model
 */
public record Setting<T>(
    String name,
    String description,
    String expected,
    Function<String, Optional<T>> parser,
    String defaultText,
    boolean isAdjustable) {
  /** The text that leaves a value to the family, which chooses it from the data. */
  public static final String AUTO = "auto";

  /** A whole number from {@code min} to {@code max}. */
  public static Setting<Integer> integer(String name, int min, int max, String description) {
    Predicate<Double> allowed = x -> x >= min && x <= max && x == Math.rint(x);
    String expected = "a whole number from " + min + " to " + max;
    return of(
        name, description, expected, text -> number(text).filter(allowed).map(Double::intValue));
  }

  /** A finite number that passes a test, which {@code expected} puts into words. */
  public static Setting<Double> real(
      String name, DoublePredicate allowed, String expected, String description) {
    return of(name, description, expected, text -> number(text).filter(allowed::test));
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
    Function<String, Optional<Boolean>> parser =
        text -> Optional.ofNullable(words.get(text.toLowerCase(Locale.ROOT)));
    return of(name, description, "true or false", parser);
  }

  /** One of some constants, spelled in lower case with hyphens. */
  public static <E extends Enum<E>> Setting<E> choice(
      String name, List<E> choices, String description) {
    String expected = "one of " + Messages.listed(choices.stream().map(Setting::spell).toList());
    Function<String, Optional<E>> parser =
        text -> choices.stream().filter(choice -> spell(choice).equalsIgnoreCase(text)).findFirst();
    return of(name, description, expected, parser);
  }

  /** Text that the family parses itself. */
  public static Setting<String> text(String name, String expected, String description) {
    return of(name, description, expected, Optional::of);
  }

  public Setting<T> byDefault(T value) {
    return new Setting<>(name, description, expected, parser, spell(value), isAdjustable);
  }

  /** This setting, left to the family again. */
  public Setting<T> withoutDefault() {
    return new Setting<>(name, description, expected, parser, AUTO, isAdjustable);
  }

  /** This setting, marked as one that can be changed on a fitted model. */
  public Setting<T> adjustable() {
    return new Setting<>(name, description, expected, parser, defaultText, true);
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

  private static <T> Setting<T> of(
      String name, String description, String expected, Function<String, Optional<T>> parser) {
    return new Setting<>(name, description, expected, parser, AUTO, false);
  }

  private static Optional<Double> number(String text) {
    try {
      return Optional.of(new BigDecimal(text).doubleValue()).filter(Double::isFinite);
    } catch (NumberFormatException notANumber) {
      return Optional.empty();
    }
  }
}
