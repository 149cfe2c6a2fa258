package org.neboa.datasets.internal.tables.columns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.write.CsvOutput;

class SpellingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "20.50 ~ 3.25 ~ NA | 7.1 | 7.10 | NA",
        "20.5 ~ 3.25 ~ 4 ~ ? | 7.104 | 7.1 | ?",
        "0.0 ~ 1.47 | -0.001 | 0.0 | \"\"",
        "18.0 ~ 31.0 | 22.4 | 22.0 | \"\"",
        "$1,234.50 ~ -$0.25 | -1234.567 | -$1234.57 | \"\"",
        "1.234,50 \u20ac ~ 0,25 \u20ac | 3 | 3.00 \u20ac | \"\"",
        "12% ~ 7.5% ~ N/A ~ N/A ~ ? | 33.333 | 33.3% | N/A",
        "1.5e-4 ~ 0.01 | 0.0000123 | 0.00001 | \"\"",
        "0.1234567890123456 ~ 2 | 0.9876543210987654 | 0.9876543210987654 | \"\""
      })
  void aNumberIsWrittenLikeItsColumn(String cells, double value, String written, String blank) {
    Schema schema =
        read("x;n\n" + cells.replace(" ~ ", ";2\n") + ";2\n", TableFormat.DETECTED).schema();
    assertThat(schema.keepingSpelling().spell(0, value)).isEqualTo(written);
    assertThat(schema.keepingSpelling().spell(0, Double.NaN)).isEqualTo(blank);
    assertThat(schema.spell(0, value)).isEqualTo(Messages.number(value));
  }

  @Test
  void aColumnThatIsDeclaredRealIsNotRounded() {
    Schema schema =
        read("x\n1.5\n2.5\n", TableFormat.DETECTED.withType("x", Column.Type.REAL)).schema();
    assertThat(schema.columns().get(0).notation().declared()).isTrue();
    assertThat(schema.columns()).containsExactly(Column.real("x"));
    assertThat(schema.keepingSpelling().spell(0, 1.2345)).isEqualTo("1.2345");
  }

  @Test
  void aRowOfBlanksSurvivesBeingWrittenAndRead() throws IOException {
    Schema pair =
        read("x,y\n1.5,2.5\n,3.5\n4.5,\n", TableFormat.DETECTED).schema().keepingSpelling();
    Table both =
        Table.of(pair, new double[][] {{1.5, Double.NaN}, {Double.NaN, Double.NaN}, {2.5, 3.5}});
    assertThat(written(both)).isEqualTo("x,y\n1.5,\nNA,\n2.5,3.5\n");
    for (Table rows : List.of(both, both.selectColumns(0))) {
      assertThat(read(written(rows), TableFormat.DETECTED)).isEqualTo(rows);
    }
  }

  @Test
  void aFillHasTheModelsRoundingAndItsOwnFilesMarks() throws IOException {
    Schema model =
        read("x,y\n$1.25,2.50%\n$2.00,3.25%\n", TableFormat.DETECTED).schema().keepingSpelling();
    TableText gaps =
        new TableReader(TableFormat.DETECTED, note -> {})
            .forModel(model)
            .readText(stream("x;y\n3,50;\n?;\n"), "gaps.csv");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    gaps.writeFilled(
        Table.of(model, new double[][] {{3.5, 1}, {4.096, 2.5}}), new CsvOutput(out, false));
    assertThat(out.toString(UTF_8)).isEqualTo("x;y\n3,50;1,00%\n4,10;2,50%\n");
  }

  private static String written(Table rows) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new CsvOutput(out, false).write(rows);
    return out.toString(UTF_8);
  }

  private static Table read(String text, TableFormat format) {
    return new TableReader(format, note -> {}).read(stream(text), "rows.csv");
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }
}
