package org.neboa.api.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RandomnessTest {
  @Test
  void branchesAndSeedsDoNotCollide() {
    Set<Array> seeds = new HashSet<>();
    for (int seed = 0; seed < 30; seed++) {
      for (int index = 0; index < 30; index++) {
        seeds.add(Randomness.of(seed).branch(index).seed());
        seeds.add(Randomness.of(seed).branch("x" + index).seed());
      }
    }
    assertThat(seeds).hasSize(1800);
  }

  @Test
  void normalsHaveTheirMoments() {
    double[] z = Randomness.of(1).normals(100_000);
    assertThat(Arrays.stream(z).average().orElseThrow()).isCloseTo(0, within(0.01));
    assertThat(Arrays.stream(z).map(x -> x * x).average().orElseThrow()).isCloseTo(1, within(0.02));
    assertThat(Arrays.stream(z).map(x -> Math.pow(x, 4)).average().orElseThrow())
        .isCloseTo(3, within(0.1));
  }

  @Test
  void everyPermutationIsEquallyLikely() {
    Map<String, Long> counts =
        IntStream.range(0, 12_000)
            .mapToObj(i -> Arrays.toString(Randomness.of(0).branch(i).permutation(3)))
            .collect(Collectors.groupingBy(text -> text, Collectors.counting()));
    assertThat(counts)
        .hasSize(6)
        .allSatisfy((order, count) -> assertThat(count).isBetween(1850L, 2150L));
  }
}
