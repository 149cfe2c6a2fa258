package org.neboa.datasets.internal.tables.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.datasets.internal.tables.TableReader;

class CsvOutputTest {
  private static final Table TABLE =
      Table.of(
          Schema.binary(List.of("=1+1", "a,\"b\"", "-3", "@n\u00e9boa")),
          new double[][] {{0, 1, 1, 0}});

  @Test
  void formulasAreDefusedAndReadBackUnderTheirOwnNames() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new CsvOutput(out, false).write(TABLE);
    assertThat(out.toString(UTF_8)).isEqualTo("'=1+1,\"a,\"\"b\"\"\",-3,'@n\u00e9boa\n0,1,1,0\n");
    assertThat(
            new TableReader(TableFormat.DETECTED.withHeader(true), note -> {})
                .read(new ByteArrayInputStream(out.toByteArray()), ""))
        .isEqualTo(TABLE);
  }

  @Test
  void rawTextIsLeftAlone() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new CsvOutput(out, true).write(TABLE);
    assertThat(out.toString(UTF_8)).startsWith("=1+1,");
  }

  @Test
  void numbersReadBackExactlyAndAreNeverDefused() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new CsvOutput(out, false)
        .write(
            List.of("a", "b"),
            Array.vector(-0.1 - 0.2, Double.NEGATIVE_INFINITY).reshape(Shape.of(1, 2)));
    assertThat(out.toString(UTF_8)).isEqualTo("a,b\n-0.30000000000000004,-inf\n");
  }
}
