package org.neboa.internal.cli;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.api.InputException;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.WrongColumnType;
import org.neboa.internal.config.FormatKeys;
import picocli.CommandLine.Option;

/** The options that say which columns of a training file to model, and as what. */
final class ColumnOptions {

  @Option(
      names = "--type",
      paramLabel = "NAME=TYPE",
      description =
          "A column's type: binary, categorical, integer, real, time, id or text (default: detected). May be repeated.")
  private List<String> types = new ArrayList<>();

  @Option(
      names = "--ignore",
      paramLabel = "NAME",
      description = "Leave out a column: its name, or its index from 0. May be repeated.")
  private List<String> ignored = new ArrayList<>();

  @Option(
      names = "--subject",
      paramLabel = "COLUMN",
      description =
          "Rows with one value in this column are one person's (default: a personal column that repeats, or else each row).")
  private Optional<String> subject = Optional.empty();

  @Option(
      names = "--sequence",
      paramLabel = "COLUMN",
      description =
          "Rows with one value in this column follow one another, in the file's order. It is the subject too.")
  private Optional<String> sequence = Optional.empty();

  @Option(
      names = "--input",
      paramLabel = "COLUMN",
      description =
          "Model the other columns given this one: its name, or its index from 0. May be repeated.")
  private List<String> inputs = new ArrayList<>();

  /** Adds the flags that would help to a message, if its {@code origin} is a column's type. */
  static InputException withFlags(InputException message, Throwable origin) {
    for (Throwable cause = origin; cause != null; cause = cause.getCause()) {
      if (cause instanceof WrongColumnType wrong) {
        String ignore = flags("--ignore ", wrong, "");
        String either = ignore + " or " + flags("--type ", wrong, "=categorical");
        String flags =
            switch (wrong.needed()) {
              case BITS -> "--binarize for grey levels or --label for classes";
              case NUMBERS -> ignore;
              case CATEGORIES -> either + ", which saves its real values as labels";
            };
        String text =
            String.valueOf(message.getMessage()).replaceAll("the setting (\\S+=)", "--set $1");
        return new InputException(text + " (give " + flags + ")", message);
      }
    }
    return message;
  }

  private static String flags(String flag, WrongColumnType wrong, String value) {
    List<String> values = Lists.transform(wrong.columns(), name -> Messages.argument(name + value));
    return String.join(" ", Lists.transform(values, argument -> flag + argument));
  }

  boolean isEmpty() {
    return types.isEmpty()
        && ignored.isEmpty()
        && subject.isEmpty()
        && sequence.isEmpty()
        && inputs.isEmpty();
  }

  TableFormat applyTo(TableFormat base) {
    if (sequence.isPresent() && subject.isPresent() && !subject.equals(sequence)) {
      throw new InputException("a sequence is its own subject, so leave out --subject");
    }
    TableFormat format =
        sequence.map(base::withSequence).or(() -> subject.map(base::withSubject)).orElse(base);
    for (String given : types) {
      // A name may itself hold an equals sign.
      int sign = given.lastIndexOf('=');
      if (sign < 0) {
        throw new InputException("--type takes NAME=TYPE, not " + Messages.quoted(given));
      }
      format = FormatKeys.withType(format, given.substring(0, sign), given.substring(sign + 1));
    }
    for (String name : inputs) {
      format = format.withInput(name);
    }
    for (String name : ignored) {
      format = format.ignoring(name);
    }
    return format;
  }
}
