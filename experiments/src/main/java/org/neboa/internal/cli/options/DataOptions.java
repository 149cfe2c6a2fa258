package org.neboa.internal.cli.options;

import org.neboa.Neboa;
import org.neboa.internal.cli.terminal.Terminal;
import picocli.CommandLine.Option;

/** The option {@code --data} and those that say how to read it. */
public final class DataOptions extends FormatOptions {

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DATA",
      description =
          "A file, - for standard input, or a catalogue name such as mnist or mnist:test.")
  private String data;

  public DataSource source(Neboa neboa, Terminal terminal) {
    return source(data, neboa, terminal);
  }
}
