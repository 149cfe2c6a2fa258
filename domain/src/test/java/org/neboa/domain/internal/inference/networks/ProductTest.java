package org.neboa.domain.internal.inference.networks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProductTest {
  /** 3^11 entries are enough to fold the small factors, and for one sum to span several chunks. */
  @ParameterizedTest
  @CsvSource({"1, 1", "2, 0.5", "2, 0", "10, 0.25"})
  void aWeightedSumEqualsItsDefinition(int keptCount, double weight) {
    Random random = new Random(keptCount);
    int[] sizes = IntStream.generate(() -> 3).limit(11).toArray();
    List<Potential> factors = new ArrayList<>();
    for (int arity : new int[] {0, 1, 2, 2, 3, 8, 4, 4, 2}) {
      int[] scope = random.ints(0, 11).distinct().limit(arity).toArray();
      double[] logs = random.doubles((long) Potential.entries(sizes, scope), -1, 1).toArray();
      factors.add(Potential.of(sizes, scope, logs));
    }
    int[] kept = IntStream.range(0, keptCount).toArray();
    Potential found =
        new Product(sizes, kept, IntStream.range(keptCount, 11).toArray())
            .eliminate(factors, weight);
    double[] expected = new double[found.table().length];
    for (int entry = 0; entry < 177_147; entry++) {
      int[] states = new int[11];
      for (int i = 0, rest = entry; i < 11; i++, rest /= 3) {
        states[i] = rest % 3;
      }
      double value = Math.exp(factors.stream().mapToDouble(factor -> factor.at(states)).sum());
      int at = found.index(states);
      expected[at] =
          weight == 0 ? Math.max(expected[at], value) : expected[at] + Math.pow(value, 1 / weight);
    }
    Arrays.setAll(expected, at -> Math.log(expected[at]) * (weight == 0 ? 1 : weight));
    assertThat(found.table()).containsExactly(expected, within(1e-10));
  }
}
