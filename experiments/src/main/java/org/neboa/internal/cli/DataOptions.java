package org.neboa.internal.cli;

import org.neboa.Neboa;
import picocli.CommandLine.Option;

/** The option {@code --data} and those that say how to read it. */
final class DataOptions extends FormatOptions {
  @Option(
      names = "--data",
      required = true,
      paramLabel = "DATA",
      description =
          "A file (CSV, Parquet, .xlsx, JSON lines, .npy), a folder of parts, - for standard input, or a catalogue name such as mnist or mnist:test.")
  private String data;

  DataSource source(Neboa neboa, Terminal terminal) {
    return source(data, neboa, terminal);
  }
}
