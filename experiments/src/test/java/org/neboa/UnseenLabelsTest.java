package org.neboa;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.domain.testing.BitTables;

/** On nade and larc, which take blanks only at the end of a row. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UnseenLabelsTest {
  private static final int NEW = 2;
  private static final Schema KNOWN = Schema.of(labelled("a"), labelled("b"), labelled("c"));
  private static final Schema LATER =
      KNOWN.map(column -> Column.categorical(column.name(), List.of("no", "yes", "new")));
  private static final Table ROWS =
      Table.of(
          KNOWN,
          IntStream.range(0, 400)
              .mapToObj(BitTables.chain(400, 3, 0.9, 1)::row)
              .toArray(double[][]::new));

  private final Neboa neboa =
      Neboa.open(Configuration.defaults().with("precision", "float64"), Progress.SILENT);
  private final FittedModel nade = neboa.fit("nade", ROWS);

  @AfterAll
  void close() {
    neboa.close();
  }

  @Test
  void aScoreSumsTheCellOut() {
    Scores scores = nade.score(later(new double[][] {{NEW, 1, 1}, {0, 1, 1}, {NEW, NEW, 1}}));

    double unseen = 0.5 / 401;
    assertThat(Arrays.stream(scores.logDensities()).map(Math::exp).toArray())
        .containsExactly(
            new double[] {
              (p(nade, 0, 1, 1) + p(nade, 1, 1, 1)) * unseen,
              p(nade, 0, 1, 1),
              (p(nade, 0, 0, 1) + p(nade, 0, 1, 1) + p(nade, 1, 0, 1) + p(nade, 1, 1, 1))
                  * unseen
                  * unseen
            },
            within(1e-14));
    assertThat(List.of(scores.kind(0), scores.kind(1)))
        .containsExactly(Kind.APPROXIMATE, Kind.EXACT);
  }

  @Test
  void surprisesAreAveragedOverTheCellsValues() {
    Array each = nade.surprises(Table.of(KNOWN, new double[][] {{0, 1, 1}, {1, 1, 1}}));
    double first = p(nade, 0, 1, 1) / (p(nade, 0, 1, 1) + p(nade, 1, 1, 1));

    assertThat(nade.surprises(later(new double[][] {{NEW, 1, 1}})).get(1))
        .isCloseTo(first * each.get(1) + (1 - first) * each.get(4), within(1e-12));
  }

  @Test
  void aClassGivenTheOtherCellsDoesNotDependOnTheFirstLabel() {
    FittedModel model = neboa.fit("larc", FitOptions.of(Settings.defaults()).withLabel("b"), ROWS);
    double no = p(model, 0, 0, 1) + p(model, 1, 0, 1);
    double yes = p(model, 0, 1, 1) + p(model, 1, 1, 1);

    Prediction prediction = model.predict(later(new double[][] {{NEW, 0, 1}}), "b").get(0);

    assertThat(new double[] {prediction.probability(0), prediction.probability(1)})
        .containsExactly(new double[] {no / (no + yes), yes / (no + yes)}, within(1e-12));
    assertThat(prediction.kind()).isEqualTo(Kind.EXACT);
  }

  /** The first row has nothing to fill, and must not change how the others are filled. */
  @Test
  void withNoOtherKnownCellAFillFollowsTheMarginal() {
    double[][] rows = new double[4001][];
    Arrays.setAll(rows, r -> r == 0 ? new double[] {NEW, 1, 1} : new double[] {NEW, NaN, NaN});

    Table filled = nade.impute(later(rows), FittedModel.Fill.DRAW);

    assertThat(filled.column(0)).containsOnly(NEW);
    assertThat(filled.known(1).skip(1).average().orElseThrow())
        .isCloseTo(p(nade, 0, 1, NaN) + p(nade, 1, 1, NaN), within(0.03));
  }

  @Test
  void aFillSumsTheCellOutEvenBeforeAKnownOne() {
    Table rows =
        later(Collections.nCopies(500, new double[] {NEW, 1, NaN}).toArray(double[][]::new));

    assertThat(nade.impute(rows, FittedModel.Fill.DRAW).known(2).average().orElseThrow())
        .isCloseTo(
            (p(nade, 0, 1, 1) + p(nade, 1, 1, 1)) / (p(nade, 0, 1, NaN) + p(nade, 1, 1, NaN)),
            within(0.07));
  }

  private static double p(FittedModel model, double... row) {
    return Math.exp(model.score(new double[][] {row}).logDensity(0));
  }

  private static Table later(double[][] rows) {
    return Table.of(LATER, rows);
  }

  private static Column labelled(String name) {
    return new Column(name, Column.Type.BINARY, List.of("no", "yes"));
  }
}
