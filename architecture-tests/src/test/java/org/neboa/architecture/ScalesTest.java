package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.neboa.api.FitContext;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.testing.NumberTables;
import org.neboa.internal.config.Families;

/** Rare and extreme values, for every family that standardises its columns. */
class ScalesTest {
  private static final String FAMILIES =
      "gmm; kde; rnade epochs=60; deep-nade epochs=60; rbm visible=gaussian epochs=60 hidden=4";

  private final Engine engine = Engines.ND4J_FUSED.open(null);

  static Stream<String> families() {
    return Stream.of(FAMILIES.split("; "));
  }

  @AfterEach
  void close() {
    engine.close();
  }

  /** Independent normals give the rows a mean of -92.8. Some of the rare values are held out. */
  @ParameterizedTest
  @MethodSource("families")
  void aRareValueDoesNotRuinAColumnsScale(String family) {
    double[][] cells = new double[100][20];
    IntStream.range(0, 20).forEach(column -> cells[5 * column][column] = 250.5);
    Table rows = NumberTables.reals(cells);

    assertThat(fit(family, rows).score(rows, engine).evaluation().meanLogDensity())
        .isGreaterThan(-120);
  }

  @ParameterizedTest
  @MethodSource("families")
  void bothRowsOfATableOfTwoHaveAFairScore(String family) {
    Table rows = NumberTables.reals(new double[] {1.5, 20.5}, new double[] {3.5, 10.5});

    assertThat(Arrays.stream(fit(family, rows).score(rows, engine).logDensities()))
        .allMatch(score -> score > -30);
  }

  @ParameterizedTest
  @MethodSource("families")
  void aCellTooFarOutToSquareMakesOnlyItsOwnScoreApproximate(String family) {
    Scores scores =
        fit(family, NumberTables.clusters(50, 1))
            .score(NumberTables.reals(new double[] {104, 1e160}, new double[] {104, 1e9}), engine);

    assertThat(List.of(scores.kind(0), scores.kind(1)))
        .containsExactly(Kind.APPROXIMATE, Kind.EXACT);
    assertThat(scores.logDensity(0)).isLessThan(scores.logDensity(1));
  }

  private Model fit(String words, Table rows) {
    String[] parts = words.split("[ =]");
    Settings settings = Settings.defaults();
    for (int i = 1; i < parts.length; i += 2) {
      settings = settings.with(parts[i], parts[i + 1]);
    }
    return Families.installed()
        .named(parts[0])
        .estimator(settings)
        .fit(rows, new FitContext(engine, 0));
  }
}
