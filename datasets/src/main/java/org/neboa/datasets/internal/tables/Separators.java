package org.neboa.datasets.internal.tables;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.neboa.api.InputException;

/** Works out a file's separator from its first lines. */
final class Separators {
  /** On a tie the earlier wins, since the later ones also turn up inside cells. */
  private static final List<Character> CANDIDATES = List.of('\t', ';', '|', ',');

  private static final int SAMPLE_BYTES = 1 << 19;
  private static final int SAMPLE_LINES = 30;

  /** Of a wide table, the first columns tell enough. */
  private static final int SAMPLE_CELLS = 50;

  /**
   * What a separator makes of the sample.
   *
   * @param splits whether at least half of the lines have several cells
   * @param alike how many lines have the commonest number of cells
   */
  private record Trial(char separator, boolean splits, long numbers, long alike, int lines) {
    static final Comparator<Trial> BETTER =
        Comparator.comparing(Trial::splits)
            .thenComparingLong(Trial::numbers)
            .thenComparingLong(Trial::alike);
  }

  private Separators() {}

  /**
   * The separator that splits the lines, into the most numbers. The stream is left where it was.
   */
  static char detect(BufferedInputStream in, Charset encoding) throws IOException {
    in.mark(SAMPLE_BYTES);
    byte[] sample = in.readNBytes(SAMPLE_BYTES);
    in.reset();
    Trial best = attempt(sample, ',', encoding);
    for (char separator : CANDIDATES) {
      Trial trial = attempt(sample, separator, encoding);
      int comparison = Trial.BETTER.compare(trial, best);
      best =
          comparison > 0 || (comparison == 0 && trial.splits() && best.separator() == ',')
              ? trial
              : best;
    }
    // Spaces are common inside names and labels, so they must do better than that to be separators.
    Trial spaces = attempt(sample, ' ', encoding);
    boolean even = spaces.alike() == spaces.lines();
    boolean spaced =
        best.splits()
            ? spaces.numbers() > best.numbers() && spaces.alike() >= best.alike()
            : even || spaces.numbers() > best.numbers();
    return spaces.splits() && spaced ? ' ' : best.separator();
  }

  private static Trial attempt(byte[] sample, char separator, Charset encoding) throws IOException {
    try (CsvReader<Line> reader =
        Line.parse(new ByteArrayInputStream(sample), separator, encoding)) {
      List<Line> lines =
          reader.stream().filter(line -> line.width() > 0).limit(SAMPLE_LINES).toList();
      Map<Integer, Long> widths =
          lines.stream().collect(Collectors.groupingBy(Line::written, Collectors.counting()));
      long split = lines.stream().filter(line -> line.written() > 1).count();
      return new Trial(
          separator,
          split > 0
              && 2 * split >= lines.size()
              && lines.get(lines.size() - 1).written() + split > 2,
          lines.stream()
              .flatMap(line -> line.cells().stream().limit(SAMPLE_CELLS))
              .filter(Cells::isNumber)
              .count(),
          widths.values().stream().max(Comparator.naturalOrder()).orElse(0L),
          lines.size());
    } catch (CsvParseException wrongSeparator) {
      if (wrongSeparator.getCause() instanceof InputException tooWide) {
        throw tooWide;
      }
      return new Trial(separator, false, -1, 0, 0);
    }
  }
}
