package org.neboa.internal.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.Neboa;
import org.neboa.api.TableFormat;
import org.neboa.internal.config.FormatKeys;
import picocli.CommandLine.Option;

/** The options that say how to read a table. */
class FormatOptions {

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      description = "One character, 'tab' or 'space' (default: detected).")
  private Optional<String> separator = Optional.empty();

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "The decimal mark (default: detected).")
  private Optional<String> decimal = Optional.empty();

  @Option(
      names = "--header",
      paramLabel = "yes|no",
      arity = "0..1",
      fallbackValue = "yes",
      description = "Whether the first row names the columns (default: detected).")
  private Optional<String> header = Optional.empty();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The text's encoding (default: UTF-8).")
  private Optional<String> encoding = Optional.empty();

  @Option(
      names = "--binarize",
      paramLabel = "THRESHOLD",
      description =
          "Read numbers from this level up as 1, and others as 0. A fitted model remembers it.")
  private Optional<String> threshold = Optional.empty();

  @Option(
      names = "--dates",
      paramLabel = "dmy|mdy|ymd",
      description = "The order of day, month and year in a date like 01/02/03 (default: detected).")
  private Optional<String> dates = Optional.empty();

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description =
          "A workbook's sheet, by its name or its number from 1 (default: the first with a table).")
  private Optional<String> sheet = Optional.empty();

  @Option(
      names = "--blank",
      paramLabel = "VALUE",
      description =
          "A cell that means a blank, such as -999. May be repeated. A fitted model remembers it.")
  private List<String> blanks = new ArrayList<>();

  /** Rows to be read in this format. */
  DataSource source(String name, Neboa neboa, Terminal terminal) {
    List<Optional<String>> given =
        List.of(separator, decimal, header, encoding, threshold, dates, sheet);
    TableFormat format =
        FormatKeys.format(
            (before, key) ->
                given
                    .get(FormatKeys.KEYS.indexOf(key))
                    .map(text -> FormatKeys.with(before, key, text)));
    for (String blank : blanks) {
      format = format.withBlank(blank);
    }
    return new DataSource(name, format, neboa, terminal);
  }
}
