package org.neboa.datasets.internal.tables.sources;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.stream.Streams;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;

/** Works out a file's separator from its first lines. */
final class SeparatorDetector {
  /** On a tie these beat a comma, and the earlier wins: later ones also turn up inside cells. */
  private static final List<Character> CANDIDATES = List.of('\t', ';', '|');

  /** Cut into pieces, a time such as 5 Jan 2024, 3 PM gives up to this many numbers. */
  private static final int NUMBERS_IN_TIME = 3;

  private static final int SAMPLE_LINES = 30;
  private static final int SAMPLE_COLUMNS = 50;

  /**
   * The result of splitting the sample at one separator.
   *
   * @param splits whether at least half of the lines have several cells
   * @param values how many numbers the cells hold
   * @param times how many cells are dates or times with a space or a comma in them
   * @param sameWidth how many lines have the most common number of cells
   */
  private record Trial(
      char separator, boolean splits, long values, long times, long sameWidth, int lines) {}

  private static final Comparator<Trial> QUALITY =
      Comparator.comparing(Trial::splits)
          .thenComparingLong(Trial::values)
          .thenComparingLong(Trial::sameWidth);

  private SeparatorDetector() {}

  /** The separator that splits the lines into the most numbers. */
  static char detect(byte[] sample, Charset encoding) {
    List<CsvLines.MalformedException> faults = new ArrayList<>();
    Trial best = trial(sample, ',', encoding, faults);
    for (char separator : CANDIDATES) {
      Trial trial = trial(sample, separator, encoding, faults);
      int comparison = QUALITY.compare(trial, best);
      if (comparison > 0 || (comparison == 0 && trial.splits() && best.separator() == ',')) {
        best = trial;
      }
    }
    // A file with escaped quotes fails at its own separator, and may pass as one column at another.
    if (!best.splits() && !faults.isEmpty() && faults.get(0).isEscape) {
      throw faults.get(0);
    }
    // Spaces are common inside names and labels, so they need stronger evidence.
    Trial spaces = trial(sample, ' ', encoding, faults);
    boolean better =
        best.splits()
            ? spaces.values() > best.values() && spaces.sameWidth() >= best.sameWidth()
            : spaces.values() > best.values()
                || (spaces.sameWidth() == spaces.lines() && best.times() == 0);
    return spaces.splits() && better ? ' ' : best.separator();
  }

  private static Trial trial(
      byte[] sample, char separator, Charset encoding, List<CsvLines.MalformedException> faults) {
    InputStream in = new ByteArrayInputStream(sample);
    CsvLines all = new CsvLines(in, true, separator, CsvLines.encoding(sample, encoding));
    List<Line> lines;
    try {
      lines = Streams.of(all).filter(line -> line.width() > 0).limit(SAMPLE_LINES).toList();
    } catch (CsvLines.MalformedException wrongSeparator) {
      faults.add(wrongSeparator);
      return new Trial(separator, false, -1, 0, 0, 0);
    }
    Map<Integer, Long> widths =
        lines.stream().collect(Collectors.groupingBy(Line::writtenWidth, Collectors.counting()));
    long split = lines.stream().filter(line -> line.writtenWidth() > 1).count();
    List<String> cells =
        lines.stream().flatMap(line -> line.cells().stream().limit(SAMPLE_COLUMNS)).toList();
    int last = lines.isEmpty() ? 0 : lines.get(lines.size() - 1).writtenWidth();
    boolean splits = split > 0 && 2 * split >= lines.size() && last + split > 2;
    long times =
        cells.stream().filter(cell -> Cells.isTime(cell) && cell.matches(".*[ ,].*")).count();
    long values = cells.stream().filter(Cells::isNumber).count() + NUMBERS_IN_TIME * times;
    long sameWidth = widths.values().stream().reduce(0L, Math::max);
    return new Trial(separator, splits, values, times, sameWidth, lines.size());
  }
}
