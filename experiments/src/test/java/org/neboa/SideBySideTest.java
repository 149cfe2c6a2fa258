package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Randomness;

/** Tables of enough batches for each thread to take whole ones. */
class SideBySideTest {
  private static final int ROWS = 1700;

  @ParameterizedTest
  @CsvSource({
    "nade, true",
    "deep-nade, true",
    "rnade, false",
    "gmm, false",
    "kde, false",
    "table, false"
  })
  void resultsDoNotDependOnTheThreads(String family, boolean bits) {
    double[][] rows = new double[ROWS][];
    Arrays.setAll(
        rows,
        r ->
            Arrays.stream(Randomness.of(r).uniforms(6))
                .map(u -> bits ? Math.rint(u) : u)
                .toArray());
    Table table = Table.of(rows);
    Settings settings =
        switch (family) {
          case "kde" -> Settings.of("bandwidth", 0.1);
          case "gmm" -> Settings.of("components", 3).with("epochs", 3).with("restarts", 1);
          default -> Settings.of("hidden", 70).with("epochs", 1);
        };
    IntFunction<List<Object>> results =
        threads -> {
          try (Neboa neboa = Neboa.open(Configuration.defaults().with("threads", threads))) {
            FittedModel model =
                neboa.fit(family, FitOptions.of(settings).withoutPercentiles(), table);
            return List.of(Array.vector(model.score(table).logDensities()), model.sample(ROWS));
          }
        };
    assertThat(results.apply(3)).isEqualTo(results.apply(1));
  }

  /** The plain sum underflows for some of these rows and not for others. */
  @Test
  void aKernelEstimateIsExactAtAnyDistance() {
    Table points = Table.of(new double[][] {{-0.5}, {0.5}});
    double[][] rows = new double[ROWS][];
    Arrays.setAll(rows, r -> new double[] {r % 100 + 0.25});
    try (Neboa neboa = Neboa.open()) {
      FitOptions options = FitOptions.of(Settings.of("bandwidth", 1)).withoutPercentiles();
      double[] scores = neboa.fit("kde", options, points).score(Table.of(rows)).logDensities();
      for (int r = 0; r < ROWS; r++) {
        double x = rows[r][0];
        double exact =
            -Math.pow(x - 0.5, 2) / 2 + Math.log1p(Math.exp(-x)) - Math.log(8 * Math.PI) / 2;
        assertThat(scores[r]).isCloseTo(exact, within(1e-10));
      }
    }
  }
}
