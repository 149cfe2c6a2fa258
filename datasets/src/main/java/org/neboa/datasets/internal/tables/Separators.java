package org.neboa.datasets.internal.tables;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.List;
import org.neboa.api.InputException;

/** Works out a file's separator from its first lines. */
final class Separators {
  /** On a tie the earlier wins, since the later ones also turn up inside cells. */
  private static final List<Character> CANDIDATES = List.of('\t', ';', '|', ',', ' ');

  private static final int SAMPLE_BYTES = 1 << 19;
  private static final int SAMPLE_LINES = 30;

  private record Trial(char separator, long values, boolean splits) {}

  private Separators() {}

  /** The separator that yields the most numbers. The stream is left where it was. */
  static char detect(BufferedInputStream in, Charset encoding) throws IOException {
    in.mark(SAMPLE_BYTES);
    byte[] sample = in.readNBytes(SAMPLE_BYTES);
    in.reset();
    Comparator<Trial> better = Comparator.comparingLong(Trial::values).thenComparing(Trial::splits);
    Trial best = new Trial(',', 0, false);
    for (char separator : CANDIDATES) {
      Trial trial = attempt(sample, separator, encoding);
      best = better.compare(trial, best) > 0 ? trial : best;
    }
    return best.separator();
  }

  private static Trial attempt(byte[] sample, char separator, Charset encoding) throws IOException {
    try (CsvReader<Line> reader =
        Line.parse(new ByteArrayInputStream(sample), separator, encoding)) {
      List<Line> lines =
          reader.stream().filter(line -> line.width() > 0).limit(SAMPLE_LINES).toList();
      return new Trial(
          separator,
          lines.stream().flatMap(line -> line.cells().stream()).filter(Cells::isValue).count(),
          lines.stream().filter(line -> line.width() > 1).count() * 2 > lines.size());
    } catch (CsvParseException wrongSeparator) {
      if (wrongSeparator.getCause() instanceof InputException tooWide) {
        throw tooWide;
      }
      return new Trial(separator, 0, false);
    }
  }
}
