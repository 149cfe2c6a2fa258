package org.neboa.datasets.internal.tables.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.datasets.internal.tables.cells.Line;

class CsvLinesTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "12",
          "\u00f1",
          " ",
          "\t",
          ",",
          ",",
          "\n",
          "\r\n",
          "\r",
          ",\"x,\r\ny\",",
          ",\"\"\"\",",
          "\n\"\"\n",
          ", \"b\" ,",
          "c\"d");

  /** The text is long enough for cells and line ends to straddle many refills of the buffer. */
  @ParameterizedTest
  @ValueSource(chars = {',', '\t'})
  void splitsAsFastCsvDoes(char separator) {
    String text =
        new Random(0)
            .ints(200_000, 0, PIECES.size())
            .mapToObj(i -> PIECES.get(i).replace(',', separator))
            .collect(Collectors.joining());
    List<CsvRecord> expected =
        CsvReader.builder()
            .fieldSeparator(separator)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .trimWhitespacesAroundQuotes(separator == ',')
            .ofCsvRecord(text)
            .stream()
            .toList();
    CsvLines lines =
        new CsvLines(new ByteArrayInputStream(text.getBytes(UTF_8)), false, separator, UTF_8);

    for (CsvRecord record : expected) {
      Line line = lines.next();
      assertThat(line.number()).isEqualTo(record.getStartingLineNumber());
      assertThat(IntStream.range(0, line.writtenWidth()).mapToObj(line::cell).toList())
          .isEqualTo(record.getFields().stream().map(String::strip).toList());
    }
    assertThat(lines.hasNext()).isFalse();
  }
}
