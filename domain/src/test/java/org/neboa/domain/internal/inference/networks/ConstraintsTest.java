package org.neboa.domain.internal.inference.networks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.testing.SmallNetworks;

class ConstraintsTest {
  @Test
  void aPossibleStateIsFoundExactlyWhenThereIsOne() {
    int impossible = 0;
    for (int seed = 0; seed < 200; seed++) {
      Network network = SmallNetworks.markov(seed, 1, 0.35);
      FactorGraph graph = FactorGraph.of(network);
      Constraints constraints = new Constraints(graph);
      Optional<int[]> found = constraints.near(graph.states(), Randomness.of(seed));
      boolean isPossible = Double.isFinite(SmallNetworks.logSum(network, state -> true));
      assertThat(found.filter(states -> Double.isFinite(graph.logValue(states))).isPresent())
          .isEqualTo(isPossible);
      assertThat(constraints.isImpossible).isNotEqualTo(isPossible);
      impossible += isPossible ? 0 : 1;
    }
    assertThat(impossible).isBetween(20, 180);
  }

  /** Every state has support, so only a search shows that two colours are too few. */
  @Test
  void aTriangleCannotBeColouredTwoWays() {
    NetworkBuilder builder =
        Network.builder().variable("a", "0", "1").variable("b", "0", "1").variable("c", "0", "1");
    List.of(List.of("a", "b"), List.of("b", "c"), List.of("a", "c"))
        .forEach(edge -> builder.potential(edge, 0, 1, 1, 0));
    Constraints constraints = new Constraints(FactorGraph.of(builder.build()));
    assertThat(constraints.isImpossible).isFalse();
    assertThat(constraints.near(new int[3], Randomness.of(0))).isEmpty();
    assertThat(constraints.isImpossible).isTrue();
  }
}
