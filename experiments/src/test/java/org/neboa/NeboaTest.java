package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.testing.Numbers;
import org.neboa.domain.testing.BitTables;
import org.neboa.internal.config.Families;

class NeboaTest {
  private static final Configuration DEFAULTS = Configuration.defaults();

  static Stream<String> families() {
    return Families.installed().all().stream()
        .filter(family -> !Set.of("hmm", "rnn-nade", "private-net").contains(family.name()))
        .filter(
            family ->
                family
                    .reads(BitTables.chain(2, 1, 0.5, 1), Settings.defaults())
                    .schema()
                    .allAre(Column.Type.BINARY))
        .map(Family::name);
  }

  /** Independent bits would fall short by 3 nats. */
  @ParameterizedTest
  @MethodSource("families")
  void withNoSettingsEveryFamilyLearnsASmallTable(String family) {
    Table test = BitTables.chain(5000, 10, 0.9, 2);
    double truth =
        IntStream.range(0, test.rows())
            .mapToObj(test::row)
            .mapToDouble(
                v ->
                    Math.log(v[0] == 1 ? 0.3 : 0.7)
                        + IntStream.range(1, 10)
                            .mapToDouble(i -> Math.log(v[i] == v[i - 1] ? 0.9 : 0.1))
                            .sum())
            .average()
            .orElseThrow();
    try (Neboa neboa = Neboa.open(DEFAULTS, Progress.SILENT)) {
      assertThat(
              neboa.fit(family, BitTables.chain(3000, 10, 0.9, 1)).evaluate(test).meanLogDensity())
          .isCloseTo(truth, within(family.equals("nade") ? 0.05 : 0.1));
    }
  }

  @ParameterizedTest
  @CsvSource({"nd4j, tensorflow", "tensorflow, nd4j"})
  void aModelFittedOnOneBackendScoresTheSameOnTheOther(
      String first, String second, @TempDir Path folder) {
    Table rows = BitTables.chain(300, 40, 0.8, 1);
    try (Neboa one = Neboa.open(DEFAULTS.with("backend", first).with("seed", 9), Progress.SILENT);
        Neboa other = Neboa.open(DEFAULTS.with("backend", second), Progress.SILENT)) {
      FittedModel fitted = one.fit("nade", Settings.of("epochs", 5), rows);
      fitted.save(folder.resolve("m.neboa"));
      FittedModel loaded = other.load(folder.resolve("m.neboa"));

      assertThat(other.engine().backend().name()).isEqualTo(second);
      assertThat(loaded.provenance().orElseThrow())
          .extracting(
              Provenance::backend,
              Provenance::seed,
              Provenance::precision,
              Provenance::trainingRows)
          .containsExactly(first, 9L, "float32", 300);
      assertThat(
              Numbers.difference(
                  loaded.score(rows).logDensities(), fitted.score(rows).logDensities()))
          .isLessThan(1e-6);
    }
  }

  @Test
  void askingForMoreRowsKeepsTheFirstOnes() {
    try (Neboa neboa = Neboa.open(DEFAULTS, Progress.SILENT)) {
      FittedModel model =
          neboa.fit("nade", Settings.of("epochs", 1), BitTables.chain(50, 150, 0.8, 1));
      assertThat(model.sample(600).head(3)).isEqualTo(model.sample(3));
      assertThat(model.sample(0).rows()).isZero();
    }
  }
}
