package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.internal.report.Figures;

/**
 * The process's streams and environment, which tests replace. It is interactive if {@code rawErr}
 * is a screen, on which a bar can be redrawn. {@code stop} is set when the user asks to stop.
 */
record Terminal(
    InputStream in,
    OutputStream out,
    PrintStream rawErr,
    Map<String, String> environment,
    boolean interactive,
    AtomicBoolean stop) {
  /** Standard error, for messages, which may hold users' text. */
  PrintStream err() {
    return new PrintStream(Escapes.inLines(rawErr), true, UTF_8);
  }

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
    write(stream -> stream.write(Escapes.inLines(text).getBytes(UTF_8)));
  }

  void print(Figures figures, boolean json) {
    if (json) {
      print(figures.json(false));
    } else {
      printColumns(figures.lines());
    }
  }

  /** Prints lines of cells, with each column as wide as its longest cell. */
  void printColumns(List<List<String>> cells) {
    List<List<String>> lines =
        cells.stream().map(line -> line.stream().map(Escapes::inCell).toList()).toList();
    int[] widths = new int[lines.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> line : lines) {
      for (int i = 0; i < line.size() - 1; i++) {
        widths[i] = Math.max(widths[i], line.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      for (int i = 0; i < line.size() - 1; i++) {
        text.append(Strings.padEnd(line.get(i), widths[i] + 2, ' '));
      }
      text.append(line.get(line.size() - 1)).append('\n');
    }
    print(text.toString());
  }
}
