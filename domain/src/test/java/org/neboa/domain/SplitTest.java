package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.FitContext;
import org.neboa.api.Schema;
import org.neboa.api.Table;

class SplitTest {
  private static final Schema COLUMNS = Schema.of(Column.integer("who"), Column.real("x"));

  /** No split runs anything on the engine. */
  private static final FitContext CONTEXT = new FitContext(null, 0);

  @Test
  void aSubjectsRowsStayOnOneSide() {
    Random random = new Random(0);
    double[][] cells =
        Stream.generate(() -> new double[] {random.nextInt(80), random.nextDouble()})
            .limit(480)
            .toArray(double[][]::new);
    assertApart(Table.of(COLUMNS, cells).with(Fingerprints.ofSubjects(row -> cells[row][0])));
  }

  @Test
  void copiesOfARowStayOnOneSide() {
    assertApart(
        Table.of(
            COLUMNS,
            IntStream.range(0, 750)
                .mapToObj(i -> new double[] {i % 250, Math.sin(i % 250)})
                .toArray(double[][]::new)));
  }

  @Test
  void aLargeTableIsSplitBySubjectAndLosesNoRow() {
    Table rows =
        Table.computed(COLUMNS, 1_100_000, (row, i) -> i == 0 ? row % 50_000 : row)
            .with(Fingerprints.ofSubjects(row -> row % 50_000));
    Split split = Split.of(rows, CONTEXT, 0.05);

    assertThat(split.validation().rows()).isBetween(50_000, 60_000);
    assertThat(split.train().known(0).boxed().filter(people(split.validation())::contains).count())
        .isZero();
    assertThat(split.train().known(1).sum() + split.validation().known(1).sum())
        .isEqualTo(rows.known(1).sum());
    assertThat(split.train().fingerprints().subject(700_000))
        .isEqualTo(split.train().get(700_000, 0));
  }

  @Test
  void rowsThatRepeatByChanceAreLearnedFromAndValidatedOnAlike() {
    Random random = new Random(0);
    Table rows =
        Table.of(
            COLUMNS,
            Stream.generate(() -> new double[] {random.nextInt(10), random.nextInt(10)})
                .limit(600)
                .toArray(double[][]::new));
    Table train = Split.of(rows, CONTEXT, 0.1).train();

    assertThat(
            IntStream.range(0, train.rows())
                .mapToObj(row -> Arrays.toString(train.row(row)))
                .distinct()
                .count())
        .isGreaterThan(96);
  }

  private static void assertApart(Table rows) {
    List<Split> splits = new ArrayList<>(Split.folds(rows, 10, 0));
    splits.add(Split.of(rows, CONTEXT, 0.1));
    for (Split split : splits) {
      assertThat(people(split.train())).doesNotContainAnyElementsOf(people(split.validation()));
      assertThat(split.train().rows() + split.validation().rows()).isEqualTo(rows.rows());
      assertThat((double) split.validation().rows() / rows.rows()).isBetween(0.08, 0.12);
    }
  }

  private static Set<Double> people(Table rows) {
    return rows.known(0).boxed().collect(Collectors.toSet());
  }
}
