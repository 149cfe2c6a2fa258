package org.neboa.internal.config;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;

/** How to read a table file, in the words that flags and experiment files share. */
public final class FormatKeys {
  public static final List<String> KEYS =
      List.of("separator", "decimal", "header", "encoding", "binarize");

  private static final Setting<Double> THRESHOLD =
      Setting.real("binarize", level -> true, "a number", "");

  private FormatKeys() {}

  public static TableFormat with(TableFormat format, String key, String text) {
    return switch (key) {
      case "separator" -> format.withSeparator(separator(text));
      case "decimal" ->
          format.withDecimal(
              pick(
                  key,
                  text,
                  Map.of("point", '.', ".", '.', "comma", ',', ",", ','),
                  "point or comma"));
      case "header" ->
          format.withHeader(
              pick(
                  key,
                  text,
                  Map.of("yes", true, "true", true, "no", false, "false", false),
                  "yes or no"));
      case "encoding" -> format.withEncoding(encoding(text));
      case "binarize" -> format.withThreshold(Settings.of(key, text).get(THRESHOLD));
      default -> throw new InputException(Messages.unknown("key", key, KEYS));
    };
  }

  public static Column.Type type(String text) {
    List<String> known = Arrays.stream(Column.Type.values()).map(Object::toString).toList();
    if (!known.contains(text.toLowerCase(Locale.ROOT))) {
      throw new InputException(Messages.unknown("type", text, known));
    }
    return Column.Type.valueOf(text.toUpperCase(Locale.ROOT));
  }

  private static char separator(String text) {
    String character = Map.of("tab", "\t", "\\t", "\t", "space", " ").getOrDefault(text, text);
    if (character.length() != 1 || "\"\r\n".contains(character)) {
      throw new InputException(
          "for the separator, give one character that is not a quote, 'tab' or 'space'");
    }
    return character.charAt(0);
  }

  private static <T> T pick(String key, String text, Map<String, T> words, String expected) {
    return Optional.ofNullable(words.get(text.toLowerCase(Locale.ROOT)))
        .orElseThrow(
            () ->
                new InputException(
                    "for the " + key + ", give " + expected + ", not " + Messages.quoted(text)));
  }

  private static Charset encoding(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException unknown) {
      throw new InputException(
          Messages.quoted(name) + " is not an encoding; try UTF-8, UTF-16 or windows-1252",
          unknown);
    }
  }
}
