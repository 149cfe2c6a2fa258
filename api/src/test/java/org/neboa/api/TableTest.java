package org.neboa.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.tensor.Array;

class TableTest {
  @Test
  void rowsOfSmallWholeNumbersSpreadAsKeys() {
    assertThat(
            IntStream.range(0, 40_000)
                .map(i -> Array.vector(i % 200, Math.floorDiv(i, 200)).hashCode())
                .distinct()
                .count())
        .isGreaterThan(39_900);
  }

  private static final double[][] ROWS = {{1, 0, 0}, {1, 1, 0}};
  private static final Schema ABC = Schema.binary(List.of("a", "b", "c"));

  @Test
  void namedColumnsMatchInAnyOrder() {
    Table shuffled = Table.of(Schema.binary(List.of("c", "a", "b")), ROWS);
    assertThat(shuffled.alignedTo(ABC))
        .isEqualTo(Table.of(ABC, new double[][] {{0, 0, 1}, {1, 0, 1}}));
  }

  @Test
  void columnsMatchByPositionWhenEitherSideHadNoHeader() {
    assertThat(Table.of(ROWS).alignedTo(ABC)).isEqualTo(Table.of(ABC, ROWS));
    assertThat(Table.of(ABC, ROWS).alignedTo(Schema.binary(3))).isEqualTo(Table.of(ROWS));
  }

  @Test
  void eachColumnOfNumbersTakesTheNarrowestTypeAndKeepsEveryDigit() {
    Table table = Table.of(new double[][] {{0, -3, 0.1}, {Double.NaN, 1e15, 2}});
    assertThat(table.schema().columns())
        .extracting(Column::type)
        .containsExactly(Column.Type.BINARY, Column.Type.INTEGER, Column.Type.REAL);
    assertThat(table.toArray().toDoubles()).containsExactly(0, -3, 0.1, Double.NaN, 1e15, 2);
  }

  @Test
  void mismatchedColumnsAreNamed() {
    assertThatThrownBy(() -> Table.of(Schema.binary(List.of("a", "b", "d")), ROWS).alignedTo(ABC))
        .hasMessage("the model needs the column 'c', but the header has a, b, d");

    assertThatThrownBy(() -> Table.of(ROWS).alignedTo(Schema.binary(4)))
        .hasMessage("the data has 3 columns, but the model has 4");
  }

  @Test
  void badCellsAreRefusedWithTheirPlace() {
    assertThatThrownBy(() -> Table.of(Schema.binary(2), new double[][] {{0, 1}, {1, 2}}))
        .hasMessage("row 2, column 'x1': 2 is not 0 or 1");
    assertThatThrownBy(() -> Table.of(new double[][] {{Double.NEGATIVE_INFINITY}}))
        .hasMessageContaining("-inf is not a finite number");
    assertThatThrownBy(() -> Table.of(new double[][] {{0, 1}, {1}}))
        .hasMessageStartingWith("row 2 has 1 values");
    assertThatThrownBy(() -> new Table.Builder(ABC, 1_000_000_000))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("limit");
  }

  @Test
  void aBuilderTakesWholeTablesBetweenRowsAndLeavesWhatItBuilt() {
    double[][] rows = {{0, 1}, {1, Double.NaN}, {1, 1}, {0, 0}};
    for (Schema schema : List.of(Schema.binary(2), Schema.real(2))) {
      Table.Builder builder = new Table.Builder(schema).add(rows[0]);
      Table first = builder.build();

      builder.addAll(Table.of(new double[][] {rows[1], rows[2]})).addAll(Table.blank(schema, 0));

      assertThat(builder.add(rows[3]).build()).isEqualTo(Table.of(schema, rows));
      assertThat(first).isEqualTo(Table.of(schema, new double[][] {rows[0]}));
    }
  }
}
