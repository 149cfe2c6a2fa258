package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.neboa.api.network.Network;
import org.neboa.api.network.Networks;
import org.neboa.domain.testing.SmallNetworks;

class StructureTest {
  private static final Network COLLIDER =
      Network.builder()
          .variable("wet", "no", "yes")
          .variable("slip", "no", "yes")
          .variable("rain", "no", "yes")
          .variable("hose", "no", "yes")
          .table("rain", List.of(), 0.5, 0.5)
          .table("hose", List.of(), 0.5, 0.5)
          .table("wet", List.of("rain", "hose"), 0.9, 0.1, 0.2, 0.8, 0.3, 0.7, 0.1, 0.9)
          .table("slip", List.of("wet"), 0.9, 0.1, 0.5, 0.5)
          .build();

  @Test
  void blanketsCliquesAndOrder() {
    Structure structure = Structure.of(COLLIDER);
    assertThat(structure.markovBlanket("rain")).containsExactly("wet", "hose");
    assertThat(structure.cliques())
        .containsExactlyInAnyOrder(List.of("wet", "slip"), List.of("wet", "rain", "hose"));
    assertThat(structure.topologicalOrder()).containsExactly("rain", "hose", "wet", "slip");
    assertThat(Structure.of(Networks.ising(2, 3, 1, 0)).cliques())
        .hasSize(7)
        .allMatch(clique -> clique.size() == 2);
  }

  @Test
  void moralisingLosesTheParentsIndependence() {
    assertThat(Structure.of(COLLIDER).dSeparated(Set.of("rain"), Set.of("hose"), Set.of()))
        .isTrue();
    assertThat(Structure.of(COLLIDER).dSeparated(Set.of("rain"), Set.of("hose"), Set.of("slip")))
        .isFalse();
    Structure moral = Structure.of(Structure.of(COLLIDER).moralised());
    assertThat(moral.separated(Set.of("rain"), Set.of("hose"), Set.of())).isFalse();
    assertThat(moral.separated(Set.of("rain", "hose"), Set.of("slip"), Set.of("wet"))).isTrue();
  }

  /** With random tables, the graph's independences are the only ones. */
  @Test
  void dSeparationIsIndependenceByEnumeration() {
    Set<Boolean> seen = new HashSet<>();
    for (int seed = 0; seed < 60; seed++) {
      Network network = SmallNetworks.bayesian(seed);
      int[] v = new Random(seed).ints(0, 7).distinct().limit(3).toArray();
      if (network.states(5) == 1) {
        continue;
      }
      ToDoubleFunction<int[]> log =
          zeros ->
              SmallNetworks.logSum(
                  network,
                  state -> Arrays.stream(zeros).allMatch(variable -> state[variable] == 0));
      double gap =
          log.applyAsDouble(v)
              + log.applyAsDouble(new int[] {v[2]})
              - log.applyAsDouble(new int[] {v[0], v[2]})
              - log.applyAsDouble(new int[] {v[1], v[2]});
      boolean separated =
          Structure.of(network)
              .dSeparated(Set.of("v" + v[0]), Set.of("v" + v[1]), Set.of("v" + v[2]));
      assertThat(separated).as("seed %s", seed).isEqualTo(Math.abs(gap) < 1e-12);
      seen.add(separated);
    }
    assertThat(seen).hasSize(2);
  }
}
