package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.TableWriter;
import org.neboa.datasets.internal.tables.write.RowOutput;
import picocli.CommandLine.Option;

/** The options of commands that write rows. */
final class OutputOptions {
  @Option(
      names = "--out",
      paramLabel = "FILE",
      description =
          "Where to write (default: standard output). A name that ends in .parquet, .xlsx, .jsonl or .json gets that format, and not CSV. A further .gz compresses it.")
  private Optional<Path> out = Optional.empty();

  @Option(
      names = "--raw-text",
      description = "Do not put ' before text that a spreadsheet would run as a formula.")
  private boolean rawText;

  Optional<Path> file() {
    return out;
  }

  boolean isPicture() {
    return out.filter(PictureOptions::isPicture).isPresent();
  }

  /** Rows as a file's content, in the format that {@code --out} ends in. */
  OutputFile.Content rows(RowOutput.Content rows) {
    return TableWriter.content(out.map(Path::toString).orElse(""), rawText, rows);
  }
}
