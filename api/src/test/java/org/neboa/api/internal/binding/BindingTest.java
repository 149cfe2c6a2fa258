package org.neboa.api.internal.binding;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.neboa.api.internal.binding.Matching.ABSENT;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding.Mark;

class BindingTest {
  private static final Schema MODEL =
      Schema.of(
          Column.categorical("job", List.of("cook", "vet")),
          Column.binary("paid"),
          Column.real("age"));
  private static final Table LATER =
      Table.of(
          Schema.of(
              Column.integer("Paid "),
              Column.real("other"),
              Column.categorical("job", List.of("pilot", "vet"))),
          new double[][] {{1, 0.5, 1}, {2, 0.5, 0}, {NaN, 0.5, NaN}});

  @Test
  void marksEveryKindOfCell() {
    Binding rows = Binding.of(MODEL, LATER, 2);

    assertThat(IntStream.range(0, 9).mapToObj(cell -> rows.mark(cell / 3, cell % 3)))
        .containsExactly(
            Mark.KNOWN,
            Mark.KNOWN,
            Mark.ABSENT,
            Mark.UNSEEN,
            Mark.INVALID,
            Mark.ABSENT,
            Mark.BLANK,
            Mark.BLANK,
            Mark.ABSENT);
    assertThat(rows.known())
        .isEqualTo(Table.of(MODEL, new double[][] {{1, 1, NaN}, {NaN, NaN, NaN}, {NaN, NaN, NaN}}));
    assertThat(rows.all().schema().spell(0, rows.all().get(1, 0))).isEqualTo("pilot");
    assertThat(rows.valid().all().row(1)).containsExactly(2, NaN, NaN);
  }

  @Test
  void anInvalidNumberIsRefusedOnlyWhereItCounts() {
    assertThatThrownBy(() -> Binding.of(MODEL, LATER, 2).requireValid())
        .isInstanceOf(CellException.class)
        .hasMessage("row 2, column 'paid': '2' is not 0 or 1");

    Schema two = MODEL.withColumns(MODEL.columns().subList(0, 2));
    assertThat(Binding.ignoring(two, LATER, 1).requireValid().mark(1, 1)).isEqualTo(Mark.ABSENT);
  }

  @Test
  void aMissingColumnIsNamed() {
    assertThatThrownBy(() -> Binding.of(MODEL, LATER))
        .hasMessageStartingWith("the model needs the column 'age'");
    assertThat(Matching.locateAny(MODEL, LATER.schema())).containsExactly(2, 0, ABSENT);
  }

  @Test
  void withNoHeaderTheWidthTellsWhichColumnsAreThere() {
    Schema model = Schema.binary(5).leavingOut(0).leavingOut(1);

    assertThat(Matching.locate(model, Schema.binary(5), 1)).containsExactly(1, 3, 4);
    assertThat(Matching.locate(model, Schema.binary(4), 1)).containsExactly(1, ABSENT, 3);
    assertThat(Matching.locate(model, Schema.binary(3), 1)).containsExactly(0, 1, 2);
    assertThat(Matching.locate(model, Schema.binary(2), 1)).containsExactly(0, ABSENT, 1);
    assertThatThrownBy(() -> Matching.locate(model, Schema.binary(2)))
        .hasMessage("the data has 2 columns, but the model has 3");
  }

  @Test
  void letterCaseMattersOnlyWhereItTellsColumnsApart() {
    assertThat(Matching.byName(List.of("a", "A", "b", "c"), List.of("A", "B", "C", " c")))
        .containsExactly(ABSENT, 0, 1, ABSENT);
    assertThat(Matching.byName(List.of("a"), List.of("z", "z", "a"))).containsExactly(2);
    assertThatThrownBy(() -> Matching.byName(List.of("a"), List.of("a", "a")))
        .hasMessage("there are 2 columns named 'a'; keep one");
  }
}
