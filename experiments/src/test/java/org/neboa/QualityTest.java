package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/** Stand-ins for synthetic rows whose faults are known. */
class QualityTest {
  private static final Schema SCHEMA =
      Schema.of(
          Column.real("x"),
          Column.real("y"),
          Column.integer("n"),
          Column.categorical("c", List.of("01", "b", "c")));

  private final Random random = new Random(0);
  private final Table train = real(400);
  private final Table heldOut = real(300);

  /** Only x and y are related. */
  private Table real(int rows) {
    Table.Builder table = new Table.Builder(SCHEMA);
    for (int i = 0; i < rows; i++) {
      double x = random.nextGaussian();
      table.add(
          new double[] {x, x + 0.1 * random.nextGaussian(), random.nextInt(20), random.nextInt(3)});
    }
    return table.build();
  }

  private Quality judged(Table synthetic) {
    return judged(train, heldOut, synthetic);
  }

  private static Quality judged(Table train, Table heldOut, Table synthetic) {
    try (Neboa neboa = Neboa.open(Configuration.fromEnvironment(Map.of()), Progress.SILENT)) {
      return neboa.quality(train, heldOut, synthetic);
    }
  }

  private static Table changed(
      Table rows, Schema schema, BiFunction<Integer, double[], double[]> change) {
    return Table.of(
        schema,
        IntStream.range(0, rows.rows())
            .mapToObj(i -> change.apply(i, rows.row(i)))
            .toArray(double[][]::new));
  }

  private static List<List<String>> failing(List<Quality.Check> checks) {
    return checks.stream().filter(check -> !check.passes()).map(Quality.Check::columns).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 100, 3000})
  void freshRealRowsPassWhateverTheirNumber(int rows) {
    Quality quality = judged(real(rows));
    assertThat(quality.passes()).as(quality.toString()).isTrue();
    assertThat(quality.verdict().get(0)).contains("cannot tell");
    assertThat(quality.toString().contains("only large faults show")).isEqualTo(rows < 300);
  }

  @Test
  void theTrainingRowsAreCopies() {
    Quality quality = judged(train);
    assertThat(quality.copies().synthetic()).isEqualTo(1);
    assertThat(quality.copies().heldOut()).isZero();
    assertThat(quality.columns()).allMatch(column -> column.synthetic() == 0);
    assertThat(quality.passes()).isFalse();
    assertThat(quality.toString()).contains("repeat training rows: 400 of 400");
  }

  @Test
  void copiesWithALittleNoiseAreTooNear() {
    Quality quality =
        judged(
            changed(
                train, SCHEMA, (i, row) -> new double[] {row[0] * 0.999, row[1], row[2], row[3]}));
    assertThat(quality.copies().synthetic()).isZero();
    assertThat(quality.nearer().passes()).isFalse();
    assertThat(quality.close().synthetic()).isGreaterThan(0.99);
    assertThat(quality.toString()).contains("lie nearer");
  }

  @Test
  void aShuffledColumnIsDetectedAndItsPairIsNamed() {
    Table other = real(400);
    Quality quality =
        judged(
            changed(
                real(400),
                SCHEMA,
                (i, row) -> new double[] {row[0], other.get(i, 1), row[2], row[3]}));
    assertThat(quality.detector().synthetic()).isGreaterThan(0.85);
    assertThat(quality.detector().heldOut()).isBetween(0.4, 0.6);
    assertThat(failing(quality.columns())).isEmpty();
    assertThat(failing(quality.pairs())).containsExactly(List.of("x", "y"));
    assertThat(quality.toString()).contains("easy to tell", "'x' with 'y'");
  }

  @Test
  void otherOrdersTypesAndSpellingsChangeNothing() {
    Table rows = real(100);
    Schema other =
        Schema.of(
            Column.categorical("C", List.of("c", "B", "1")),
            Column.real("extra"),
            Column.real("n"),
            Column.real("y"),
            Column.real("x"));
    Table rewritten =
        changed(rows, other, (i, row) -> new double[] {2 - row[3], i, row[2], row[1], row[0]});
    assertThat(judged(rewritten)).usingRecursiveComparison().isEqualTo(judged(rows));
  }

  @Test
  void invalidCellsAreCountedAndNamed() {
    Schema loose =
        Schema.of(
            Column.real("x"),
            Column.real("y"),
            Column.real("n"),
            Column.categorical("c", List.of("01", "b", "c", "new")));
    Quality quality =
        judged(
            changed(
                train,
                loose,
                (i, row) ->
                    new double[] {
                      i % 2 == 0 ? 99 : row[0],
                      row[1],
                      i % 4 == 0 ? 0.5 : row[2],
                      i < 40 ? 3 : i < 80 ? Double.NaN : row[3]
                    }));
    assertThat(quality.invalid())
        .extracting(Quality.Check::synthetic)
        .containsExactly(0.5, 0.0, 0.25, 0.2);
    assertThat(quality.toString())
        .contains(
            "'x' (50%: out of range)", "'n' (25%: fractions)", "'c' (20%: blanks, unseen labels)");
  }

  @Test
  void rowsThatRepeatInRealDataAreNoLeak() {
    Quality quality =
        judged(
            train.selectColumns(2, 3), heldOut.selectColumns(2, 3), real(400).selectColumns(2, 3));
    assertThat(quality.copies().synthetic()).isGreaterThan(0.95);
    assertThat(quality.passes()).as(quality.toString()).isTrue();
    assertThat(quality.toString()).doesNotContain("overlap");
  }

  @Test
  void labelsThatAreNearlyAllDifferentGiveNoRowAway() {
    List<String> labels = IntStream.range(0, 3000).mapToObj(i -> "label " + i).toList();
    Supplier<Table> draw =
        () ->
            changed(
                train,
                Schema.of(Column.categorical("c", labels)),
                (i, row) -> new double[] {random.nextInt(3000)});
    Quality quality = judged(draw.get(), draw.get(), draw.get());
    assertThat(quality.passes()).as(quality.toString()).isTrue();
    assertThat(quality.detector().heldOut()).isLessThan(0.58);
  }

  @Test
  void aPoorYardstickIsPointedOut() {
    Table drifted =
        changed(heldOut, SCHEMA, (i, row) -> new double[] {row[0], row[1] + 1, row[2], row[3]});
    assertThat(judged(train, drifted, real(100)).toString()).contains("poor yardstick");
    assertThat(judged(train, train.head(100), train).toString()).contains("copying goes unnoticed");
    assertThatThrownBy(() -> judged(train, train, heldOut))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the held-out rows are the training rows");
  }

  @Test
  void aWideTableHasOnlySomeOfItsPairsChecked() {
    Supplier<Table> draw =
        () -> changed(train.head(20), Schema.real(101), (i, row) -> random.doubles(101).toArray());
    Quality quality = judged(draw.get(), draw.get(), draw.get());
    assertThat(quality.columns()).hasSize(101);
    assertThat(quality.pairs()).hasSize(100 * 99 / 2);
    assertThat(quality.toString()).contains("only 100 of the 101 columns");
  }

  @Test
  void aLargeSortedTableIsSampledAtRandomButCopiesAreCountedInAllOfIt() {
    Schema one = Schema.of(Column.real("x"));
    Function<double[], Table> table =
        cells ->
            Table.of(
                one, Arrays.stream(cells).mapToObj(x -> new double[] {x}).toArray(double[][]::new));
    Table large = table.apply(random.doubles(250_000).sorted().toArray());
    Quality quality = judged(large, table.apply(random.doubles(50).toArray()), large.spread(1000));
    assertThat(quality.copies().synthetic()).isEqualTo(1);
    assertThat(quality.columns().get(0).synthetic()).isLessThan(0.01);
    assertThat(quality.toString()).contains("only 50000 of the 250000 training rows");
  }
}
