package org.neboa.internal.cli.options;

import java.io.OutputStream;
import org.neboa.datasets.internal.tables.CsvOutput;
import picocli.CommandLine.Option;

/** The option {@code --raw-text}, for commands that write users' text as CSV. */
public final class TextOptions {
  @Option(
      names = "--raw-text",
      description = "Do not put ' before text that a spreadsheet would run as a formula.")
  private boolean rawText;

  public CsvOutput csv(OutputStream out) {
    return csv(out, ',');
  }

  public CsvOutput csv(OutputStream out, char separator) {
    return new CsvOutput(out, rawText, separator);
  }
}
