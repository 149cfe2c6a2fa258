package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.Configuration;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.network.Network;

class GivenStructureTest {
  private static final String BIF =
      """
      network n {}
      variable level { type discrete [3] {low, mid, high}; }
      variable n { type discrete [3] {2, 1, 0}; }
      variable both { type discrete [2] {no, yes}; }
      probability (level) { table 0.3, 0.3, 0.4; }
      probability (n) { table 0.3, 0.3, 0.4; }
      probability (both | level, n) { default 0.5, 0.5; }
      """;

  @TempDir Path folder;

  @BeforeEach
  void write() throws IOException {
    Files.writeString(folder.resolve("n.bif"), BIF);
    Files.writeString(
        folder.resolve("rows.csv"), "level,n,both\n" + "low,0,no\nmid,1,no\n".repeat(5));
  }

  @Test
  void aDeclaredStateThatNoRowShowsKeepsItsPseudocount() throws IOException {
    fit("--set smoothing=1 --valid ~/rows.csv").succeeded();

    JsonNode marginals = marginals();
    assertThat(marginals.get("level").get(2).doubleValue()).isCloseTo(1 / 13.0, within(1e-12));
    assertThat(marginals.get("n").get(0).doubleValue()).isCloseTo(1 / 13.0, within(1e-12));
    assertThat(marginals.get("both")).hasSize(2);
  }

  @Test
  void aMarkovNetworkTakesTheStatesAndTheMoralGraph() throws IOException {
    fit("--model markov-net --set epochs=2").succeeded();

    assertThat(marginals().get("level")).hasSize(3);
    assertThat(Run.in(folder, "info ~/m.neboa").succeeded()).containsPattern("factors +6\n");
  }

  @Test
  void undeclaredValuesAreNoted() throws IOException {
    Files.writeString(
        folder.resolve("rows.csv"), "level,n,both\n" + "low,0,N\ntop,1,Y\n".repeat(5));

    assertThat(fit("--no-percentiles").err())
        .contains("(top), so they are added to its states", "(N, Y), so they replace its states");
    assertThat(marginals().get("level")).hasSize(4);
    assertThat(marginals().get("both")).hasSize(2);
  }

  @Test
  void theLibraryTakesTheGraphTheStatesAndTheHiddenVariables() {
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      Network given = neboa.load(folder.resolve("n.bif")).network();
      FitOptions options =
          FitOptions.of(Settings.of("smoothing", 1)).withStructure(given).withoutPercentiles();
      Table rows = neboa.read(folder.resolve("rows.csv"));
      FittedModel model = neboa.fit(options, rows);

      // P(high) P(n = 2) P(yes | high, 2), of which no row shows anything.
      assertThat(model.score(new double[][] {{2, 0, 1}}).logDensity(0))
          .isCloseTo(Math.log(1 / 13.0 / 13 / 2), within(1e-12));
      assertThat(neboa.fit(options, rows.withoutColumn(0)).network().variables().names())
          .contains("level");
      assertThatThrownBy(() -> neboa.fit(options.from(model), rows))
          .hasMessageContaining("takes no weights or structure");
    }
  }

  @Test
  void validationRowsMayShowADeclaredStateThatTrainingRowsLack() throws IOException {
    Files.writeString(folder.resolve("valid.csv"), "level,n,both\nhigh,2,yes\n");

    fit("--valid ~/valid.csv").succeeded();
  }

  private Run fit(String options) {
    return Run.in(folder, "fit --data ~/rows.csv --structure ~/n.bif --out ~/m.neboa " + options);
  }

  private JsonNode marginals() throws IOException {
    String json = Run.in(folder, "infer ~/m.neboa --task mar --json").succeeded();
    return new ObjectMapper().readTree(json).get("marginals");
  }
}
