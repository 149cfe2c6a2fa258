package org.neboa.internal.cli;

import static org.neboa.internal.cli.CommonOptions.option;

import java.util.List;
import java.util.stream.Stream;
import org.neboa.Neboa;
import org.neboa.api.TableFormat;
import org.neboa.internal.config.FormatKeys;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The options that say how to read a table: one for each of the {@link FormatKeys}, and blanks. */
class FormatOptions {
  @SuppressWarnings("NullAway.Init") // picocli calls declare first.
  private CommandSpec options;

  @Spec
  void declare(CommandSpec own) {
    options = own;
    String header = "Whether the first row names the columns (default: detected).";
    String binarize =
        "Read numbers from this level up as 1, and others as 0. A fitted model remembers it.";
    String dates = "The order of day, month and year in a date like 01/02/03 (default: detected).";
    String sheet =
        "A workbook's sheet, by its name or its number from 1 (default: the first with a table).";
    String blank =
        "A cell that means a blank, such as -999. May be repeated. A fitted model remembers it.";
    Stream.of(
            option("separator", "CHAR", "One character, 'tab' or 'space' (default: detected)."),
            option("decimal", "point|comma", "The decimal mark (default: detected)."),
            option("header", "yes|no", header).arity("0..1").fallbackValue("yes"),
            option("encoding", "NAME", "The text's encoding (default: UTF-8)."),
            option("binarize", "THRESHOLD", binarize),
            option("dates", "dmy|mdy|ymd", dates),
            option("sheet", "NAME", sheet),
            option("blank", "VALUE", blank).type(List.class))
        .forEach(option -> own.addOption(option.build()));
  }

  DataSource source(String name, Neboa neboa, Terminal terminal) {
    TableFormat format = TableFormat.DETECTED;
    for (String key : FormatKeys.KEYS) {
      for (String text : options.findOption(key).stringValues()) {
        format = FormatKeys.with(format, key, text);
      }
    }
    for (String blank : options.findOption("blank").stringValues()) {
      format = format.withBlank(blank);
    }
    return new DataSource(name, format, neboa, terminal);
  }
}
