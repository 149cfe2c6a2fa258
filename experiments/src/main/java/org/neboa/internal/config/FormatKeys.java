package org.neboa.internal.config;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;

/** The options for reading a table file, which flags and experiment files name by these keys. */
public final class FormatKeys {
  public static final List<String> KEYS =
      List.of("separator", "decimal", "header", "encoding", "binarize", "dates", "sheet");
  private static final Setting<Double> THRESHOLD =
      Setting.real("binarize", level -> true, "a number", "");
  private static final Setting<Boolean> HEADER = Setting.flag("header", "");
  private static final List<TableFormat.DateOrder> DATE_ORDERS =
      List.of(TableFormat.DateOrder.values());

  private FormatKeys() {}

  public static TableFormat with(TableFormat format, String key, String text) {
    return switch (key) {
      case "separator" -> format.withSeparator(separator(text));
      case "decimal" -> format.withDecimal(decimal(text));
      case "header" -> format.withHeader(Settings.of(key, text).get(HEADER));
      case "encoding" -> format.withEncoding(encoding(text));
      case "binarize" -> format.withThreshold(Settings.of(key, text).get(THRESHOLD));
      case "dates" -> format.withDateOrder(Choices.pick("date order", text, DATE_ORDERS));
      case "sheet" -> format.withSheet(text);
      default -> throw new InputException(Messages.unknown("key", key, KEYS));
    };
  }

  public static TableFormat withType(TableFormat format, String column, String text) {
    List<Object> all = new ArrayList<>(List.of(Column.Type.values()));
    all.addAll(List.of(TableFormat.Content.values()));
    Object type = Choices.pick("type", text, all);
    return type instanceof Column.Type plain
        ? format.withType(column, plain)
        : format.withType(column, (TableFormat.Content) type);
  }

  private static char separator(String text) {
    String character = Map.of("tab", "\t", "\\t", "\t", "space", " ").getOrDefault(text, text);
    if (character.length() != 1 || "\"\r\n".contains(character)) {
      throw new InputException(
          "for the separator, give one character that is not a quote, 'tab' or 'space'");
    }
    return character.charAt(0);
  }

  private static char decimal(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "point", "." -> '.';
      case "comma", "," -> ',';
      default ->
          throw new InputException(
              "for the decimal, give point or comma, not " + Messages.quoted(text));
    };
  }

  private static Charset encoding(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException unknown) {
      String problem = " is not an encoding; try UTF-8, UTF-16 or windows-1252";
      throw new InputException(Messages.quoted(name) + problem, unknown);
    }
  }
}
