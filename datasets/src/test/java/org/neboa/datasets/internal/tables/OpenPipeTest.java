package org.neboa.datasets.internal.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/** The pipe stays open and the test is its only writer, so a reader that waits for more hangs. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OpenPipeTest {
  private static final Schema MODEL = Schema.of(Column.real("a"), Column.real("b"));

  /** In each piece, ~ ends a line. The second piece stops inside a row. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "UTF-8    | a,b~1,2~                  | 3,4~~,~a,b~5,             | 6~",
        "UTF-8    | 1,2~                      | 3,4~5                     | ,6~",
        "UTF-8    | b;a\r~2;1\r~              | 4;3\r~6;5                 | \r~",
        "UTF-16LE | \ufeffa,b~1,2~            | 3,4~5,                    | 6~",
        "UTF-8    | {\"a\":1,\"b\":2}~        | {\"b\":4,\"a\":3}~~{\"a\" | :5,\"b\":6}~"
      })
  void eachRowIsGivenOnceItsLineHasArrived(
      Charset encoding, String first, String second, String third) throws IOException {
    Pipe pipe = Pipe.open();
    try (OutputStream in = Channels.newOutputStream(pipe.sink())) {
      in.write(bytes(first, encoding));
      try (Blocks blocks =
          new Fixtures()
              .reader()
              .forModel(MODEL)
              .readArriving(Channels.newInputStream(pipe.source()), "pipe")) {
        assertThat(blocks.next().table()).isEqualTo(row(1, 2));
        in.write(bytes(second, encoding));
        assertThat(blocks.next().table()).isEqualTo(row(3, 4));
        in.write(bytes(third, encoding));
        assertThat(blocks.next().table()).isEqualTo(row(5, 6));
        pipe.sink().close();
        assertThat(blocks.hasNext()).isFalse();
      }
    }
  }

  @Test
  void aKeyThatTheFirstLinesLackIsBlankUntilItComes() throws IOException {
    Pipe pipe = Pipe.open();
    try (OutputStream in = Channels.newOutputStream(pipe.sink())) {
      in.write(bytes("{\"a\":1}~", UTF_8));
      try (Blocks blocks =
          new Fixtures()
              .reader()
              .forModel(MODEL)
              .readArriving(Channels.newInputStream(pipe.source()), "pipe")) {
        assertThat(blocks.next().table()).isEqualTo(row(1, Double.NaN));
        in.write(bytes("{\"b\":4}~", UTF_8));
        assertThat(blocks.next().table()).isEqualTo(row(Double.NaN, 4));
      }
    }
  }

  private static byte[] bytes(String text, Charset encoding) {
    return text.replace('~', '\n').getBytes(encoding);
  }

  private static Table row(double... cells) {
    return Table.of(MODEL, new double[][] {cells});
  }
}
