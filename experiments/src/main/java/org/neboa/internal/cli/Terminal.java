package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.neboa.datasets.internal.OutputFile;

/**
 * What a command may touch of its process.
 *
 * @param interactive whether {@code err} is a screen, on which a bar can be redrawn
 */
record Terminal(
    InputStream in,
    OutputStream out,
    PrintStream err,
    Map<String, String> environment,
    boolean interactive) {
  /** Writes results to standard output. */
  void write(OutputFile.Content content) {
    try {
      content.writeTo(out);
      out.flush();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void print(String text) {
    write(stream -> stream.write(text.getBytes(UTF_8)));
  }

  /** Prints lines of cells, with each column as wide as its longest cell. */
  void printColumns(List<List<String>> lines) {
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      for (int i = 0; i < line.size() - 1; i++) {
        int column = i;
        int width =
            lines.stream()
                .filter(other -> other.size() > column + 1)
                .mapToInt(other -> other.get(column).length())
                .max()
                .orElse(0);
        text.append(line.get(i)).append(" ".repeat(width + 2 - line.get(i).length()));
      }
      text.append(line.get(line.size() - 1)).append('\n');
    }
    print(text.toString());
  }
}
