package org.neboa.datasets.internal.networks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.InputException;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;

/**
 * Files that pyAgrum 2.3.2 wrote: {@code garden.*} with {@code saveBN}, and {@code odd-resaved.bif}
 * after it had loaded neboa's {@code odd.bif}.
 */
class PyAgrumTest {
  private static final Network GARDEN =
      Network.builder()
          .variable("season", "dry", "mild", "wet")
          .variable("sprinkler", "off", "on")
          .variable("grass", "dry", "wet")
          .table("season", List.of(), .5, .3, .2)
          .table("sprinkler", List.of("season"), .4, .6, .7, .3, .9, .1)
          .table(
              "grass",
              List.of("season", "sprinkler"),
              .95,
              .05,
              .3,
              .7,
              .75,
              .25,
              .2,
              .8,
              .35,
              .65,
              .05,
              .95)
          .build();
  private static final Network ODD =
      Network.builder()
          .variable("age group", "<5", "5-12", "12+")
          .variable("table", "say \"s\u00ed\"", "1e3")
          .variable("0", "a b", "a_b")
          .table("age group", List.of(), .5, .25, .25)
          .table("table", List.of("age group"), .5, .5, .75, .25, 1, 0)
          .table("0", List.of("table"), .125, .875, .75, .25)
          .build();

  @ParameterizedTest
  @ValueSource(strings = {"garden.bif", "garden.bifxml"})
  void itsFilesAreRead(String name) throws URISyntaxException {
    Network network = NetworkFiles.read(fixture(name)).orElseThrow();
    assertThat(network.variables()).isEqualTo(GARDEN.variables());
    assertSameTables(network, GARDEN);
  }

  /** Its rows sum to 1 in either order, so nothing else would show that they were mixed up. */
  @Test
  void itsUaiFileWithTwoParentsIsRefused() {
    assertThatThrownBy(() -> NetworkFiles.read(fixture("garden.uai")))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("pyAgrum", ".bifxml");
  }

  @Test
  void oddNamesAreWrittenAsItAcceptsThem(@TempDir Path folder) throws URISyntaxException {
    Path written = folder.resolve("odd.bif");
    NetworkFiles.write(ODD, written);
    assertThat(written).hasSameTextualContentAs(fixture("odd.bif"));
    assertThat(NetworkFiles.read(written).orElseThrow().variables()).isEqualTo(ODD.variables());
    assertSameTables(NetworkFiles.read(fixture("odd-resaved.bif")).orElseThrow(), ODD);
  }

  private static void assertSameTables(Network actual, Network expected) {
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int i = 0; i < expected.size(); i++) {
      Factor table = actual.factors().get(i);
      assertThat(table.scope()).isEqualTo(expected.factors().get(i).scope());
      for (int entry = 0; entry < table.size(); entry++) {
        assertThat(Math.exp(table.logValue(entry)))
            .isCloseTo(Math.exp(expected.factors().get(i).logValue(entry)), within(1e-14));
      }
    }
  }

  private static Path fixture(String name) throws URISyntaxException {
    return Path.of(PyAgrumTest.class.getResource(name).toURI());
  }
}
