package org.neboa.datasets.internal.tables.columns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.TableFormat.Content;
import org.neboa.api.Unmodelled;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.people.StandIns;

class IdentifiersAndLabelsTest {
  private final List<String> notes = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "%d, 100",
    "ORD-%05d, ORD-00100",
    "INV-2024/%03d, INV-2024/100",
    "12345678901234567%03d, 30000000000000000000",
    "id-%d, id-100"
  })
  void freshIdentifiersHaveTheShapeOfTheRealOnes(String real, String first) {
    IntFunction<String> ids = ids(file("id", 50, real::formatted));
    assertThat(ids.apply(0)).isEqualTo(first);
    assertThat(IntStream.range(0, 2000).mapToObj(ids))
        .doesNotHaveDuplicates()
        .doesNotContainAnyElementsOf(IntStream.range(0, 50).mapToObj(real::formatted).toList());
  }

  @Test
  void freshUuidsAreValidAndAFitToThemDoesNotRepeatThem() {
    IntFunction<String> ids = ids(file("ref", 50, i -> new UUID(-i, i).toString()));
    List<String> fresh = IntStream.range(0, 500).mapToObj(ids).toList();
    assertThat(fresh)
        .doesNotHaveDuplicates()
        .allMatch(id -> UUID.fromString(id).version() == 4 && UUID.fromString(id).variant() == 2);
    IntFunction<String> again = ids(file("ref", 500, fresh::get));
    assertThat(IntStream.range(0, 500).mapToObj(again)).doesNotContainAnyElementsOf(fresh);
  }

  @Test
  void textThatHardlyRepeatsIsSetAsideWithANote() {
    assertThat(reasons(file("note", 30, "the parcel %d came late"::formatted)))
        .containsExactly(Unmodelled.Reason.FREE_TEXT);
    assertThat(notes).singleElement().asString().contains("'note'", "--type note=categorical");
    assertThat(
            reasons(file("note", 6000, i -> i % 4 > 0 ? "ok" : "it came " + i + " days too late")))
        .containsExactly(Unmodelled.Reason.FREE_TEXT);
    assertThat(reasons(file("ref", 100, i -> "u" + i % 97)))
        .containsExactly(Unmodelled.Reason.IDENTIFIER);
    assertThat(reasons(file("ref", 100, i -> "u" + i % 70))).isEmpty();
  }

  @Test
  void aGivenTypeOverridesWhatIsWorkedOut() {
    String few = file("who", 30, i -> "u" + i % 3);
    assertThat(
            read(few, TableFormat.DETECTED.withType("who", Content.ID))
                .schema()
                .layout()
                .unmodelled())
        .extracting(Unmodelled::reason)
        .containsExactly(Unmodelled.Reason.IDENTIFIER);
    assertThat(read(few, TableFormat.DETECTED.withType("0", Content.TEXT)).schema().names())
        .containsExactly("n");
    TableFormat labels = TableFormat.DETECTED.withType("who", Column.Type.CATEGORICAL);
    assertThat(read(file("who", 30, i -> "u" + i), labels).schema().columns().get(0).states())
        .isEqualTo(30);
    assertThatThrownBy(
            () -> read(few, TableFormat.DETECTED.withType("who", Content.ID).ignoring("n")))
        .hasMessageContaining("nothing to fit");
  }

  @Test
  void aHundredThousandLabelsKeepTheirRowsInLaterFiles() {
    Schema model =
        read(file("sku", 150_000, i -> "s" + i % 100_000), TableFormat.DETECTED).schema();
    assertThat(model.columns().get(0).states()).isEqualTo(100_000);
    List<String> read = new ArrayList<>();
    new TableReader(TableFormat.DETECTED, notes::add)
        .forModel(model)
        .readArriving(stream(file("sku", 120_000, i -> "s" + i)), "later.csv")
        .forEachRemaining(
            block -> {
              Column own = block.table().schema().columns().get(0);
              block.table().known(0).forEach(state -> read.add(own.spell(state)));
            });
    assertThat(read).isEqualTo(IntStream.range(0, 120_000).mapToObj(i -> "s" + i).toList());
  }

  private List<Unmodelled.Reason> reasons(String file) {
    return read(file, TableFormat.DETECTED).schema().layout().unmodelled().stream()
        .map(Unmodelled::reason)
        .toList();
  }

  private IntFunction<String> ids(String file) {
    StandIn format =
        read(file, TableFormat.DETECTED)
            .schema()
            .layout()
            .unmodelled()
            .get(0)
            .standIn()
            .orElseThrow();
    return row -> new StandIns(format, "id", 0).spell(format.first() + row);
  }

  private static String file(String name, int rows, IntFunction<String> cell) {
    return IntStream.range(0, rows)
        .mapToObj(i -> cell.apply(i) + ",2\n")
        .collect(Collectors.joining("", name + ",n\n", ""));
  }

  private Table read(String text, TableFormat format) {
    return new TableReader(format.withSeparator(','), notes::add).read(stream(text), "rows.csv");
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }
}
