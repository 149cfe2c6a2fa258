package org.neboa.datasets.internal.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;

/** Files that were made by joining others, as text or as gzip members. */
class JoinedPartsTest {
  private final List<String> notes = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plan,city\n",
        "\ufeffplan,city\r\n",
        "\ufeff\"plan\",\"city\"\n",
        "Orders\nplan,city\n"
      })
  void repeatedHeadersAreNotRows(String heading) {
    Table joined = read((heading + rows(100)).repeat(3).getBytes(UTF_8));
    assertThat(joined.rows()).isEqualTo(300);
    assertThat(notes)
        .anyMatch(note -> note.contains("Skipped 2 repeats of the header, from line 10"));
    assertThat(joined).isEqualTo(read(("plan,city\n" + rows(100).repeat(3)).getBytes(UTF_8)));
  }

  @Test
  void theHeaderOfShortPartsIsNotTakenForARow() {
    byte[] joined = ("plan,city\n" + rows(10)).repeat(3).getBytes(UTF_8);
    assertThatThrownBy(() -> read(joined)).hasMessageContainingAll("line 1", "--header yes");
    assertThat(read(joined, TableFormat.DETECTED.withHeader(true)).rows()).isEqualTo(30);
  }

  @Test
  void aRowThatMerelyEqualsTheHeaderIsKept() {
    assertThat(
            read("a,b\na,c\nc,b\na,b\n".getBytes(UTF_8), TableFormat.DETECTED.withHeader(true))
                .rows())
        .isEqualTo(3);
    assertThat(notes).singleElement().asString().contains("line 4");
  }

  @Test
  void aLaterPartWithoutAHeaderMayStartWithAByteOrderMark() {
    assertThat(read("\ufeff1,0\n".repeat(2).getBytes(UTF_8)))
        .isEqualTo(Table.of(new double[][] {{1, 0}, {1, 0}}));
  }

  @Test
  void everyGzipMemberIsReadAndZerosMayFollow() throws IOException {
    byte[] whole = gzipMembers(2);
    assertThat(read(whole).rows()).isEqualTo(600);
    assertThat(read(Arrays.copyOf(whole, whole.length + 512)).rows()).isEqualTo(600);
  }

  @Test
  void aLaterGzipMemberThatIsCutAnywhereIsRefused() throws IOException {
    byte[] whole = gzipMembers(2);
    for (int length = whole.length / 2 + 1; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> read(cut))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("cut off");
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "0, 65", "1, 0", "2, 7", "3, -32"})
  void aLaterGzipMemberWithADamagedHeaderIsRefused(int offset, byte value) throws IOException {
    byte[] damaged = gzipMembers(2);
    damaged[damaged.length / 2 + offset] = value;
    assertThatThrownBy(() -> read(damaged))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("damaged, in gzip member 2");
  }

  /** Bytes such as the time and the operating system carry no data, and may be anything. */
  @Test
  void noChangedByteOfAGzipMemberChangesTheRows() throws IOException {
    byte[] whole = gzipMembers(2);
    Table expected = read(whole);
    for (int at = whole.length / 2; at < whole.length; at++) {
      for (int flip : new int[] {1, 2, 4, 8, 16, 32, 64, 128, 255}) {
        byte[] damaged = whole.clone();
        damaged[at] = (byte) (damaged[at] ^ flip);
        assertThat(catchThrowable(() -> assertThat(read(damaged)).isEqualTo(expected)))
            .matches(thrown -> thrown == null || thrown instanceof InputException);
      }
    }
  }

  private static byte[] gzipMembers(int count) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int member = 0; member < count; member++) {
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write("1,0,1\n".repeat(300).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  private static String rows(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            row ->
                List.of("free", "paid").get(row % 2)
                    + ","
                    + List.of("Lugo", "Vigo", "Noia").get(row % 3)
                    + "\n")
        .collect(Collectors.joining());
  }

  private Table read(byte[] bytes) {
    return read(bytes, TableFormat.DETECTED);
  }

  private Table read(byte[] bytes, TableFormat format) {
    return new TableReader(format, notes::add).read(new ByteArrayInputStream(bytes), "parts");
  }
}
