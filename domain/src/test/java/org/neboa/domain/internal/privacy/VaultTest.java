package org.neboa.domain.internal.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.hipparchus.stat.StatUtils;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.domain.internal.math.Vectors;

class VaultTest {
  private static final Schema SCHEMA = Schema.of(Column.categorical("x", List.of("common", "own")));
  private static final Cut BOTH = Cut.ofLabels(0, List.of("common", "own"));

  /**
   * Thirty subjects have a row each, one has fifty of a label of its own, and ten rows have no
   * subject.
   */
  private static final Table ROWS =
      Table.computed(SCHEMA, 90, (r, i) -> r < 40 ? 0 : 1)
          .with(Fingerprints.ofSubjects(r -> r < 10 ? Double.NaN : Math.min(r, 40)));

  @Test
  void aSubjectGivesFewRowsAndTheNoiseGrowsToMatch() {
    Vault vault = vault(OptionalInt.of(4), 1e9);
    List<long[]> answers = Vectors.list(3000, i -> vault.histogram(BOTH, 0.5));
    double[] own = answers.stream().mapToDouble(counts -> (double) counts[1]).toArray();
    assertThat(answers.stream().mapToLong(counts -> counts[0]).average().orElseThrow())
        .isCloseTo(30, within(0.3));
    assertThat(StatUtils.mean(own)).isCloseTo(4, within(0.3));
    assertThat(StatUtils.variance(own)).isBetween(15.5, 19.0);
    assertThat(vault.left().rho()).isEqualTo(1e9 - 1500);
  }

  @Test
  void oneSubjectsLabelIsNamedLessOftenThanDelta() {
    Vault vault = vault(OptionalInt.of(4), 1e9);
    List<Set<String>> named =
        Vectors.list(3000, i -> vault.labels(0, Set.of(), 0.5, 0.04).keySet());
    assertThat(named).allMatch(labels -> labels.contains("common"));
    // Each of the four labels that it might have brought gets a quarter.
    assertThat(named.stream().filter(labels -> labels.contains("own")).count()).isBetween(1L, 30L);
  }

  /** With the sensitivity 2 and rho 1/8, epsilon is 1 and a gap of 4 gives odds of e. */
  @Test
  void theWorstGuessIsChosenAtItsEpsilon() {
    Vault vault = vault(OptionalInt.empty(), 1e9);
    vault.encode(List.of(new Cut.Variable(BOTH, new double[] {1, 1}, false)));
    List<Curator.Guess> guesses =
        List.of(
            new Curator.Guess(new int[] {0}, new long[] {40, 50}, 0, 2),
            new Curator.Guess(new int[] {0}, new long[] {37, 52}, 3, 2));
    assertThat(Vectors.sum(5000, i -> vault.worst(guesses, 0.125)) / 5000)
        .isCloseTo(1 / (1 + Math.exp(-1)), within(0.025));
  }

  @Test
  void everyAnswerIsPaidForAndNonePassesTheBudget() {
    Cut.Variable variable = new Cut.Variable(BOTH, new double[] {1, 1}, false);
    List<Consumer<Vault>> questions =
        List.of(
            own -> own.rows(0.6),
            own -> own.decimals(0, 0.6),
            own -> own.histogram(BOTH, 0.6),
            own -> own.labels(0, Set.of(), 0.6, 0.01),
            own -> own.marginal(new int[] {0}, 0.6),
            own -> own.worst(List.of(new Curator.Guess(new int[] {0}, new long[2], 0, 1)), 0.6));
    for (Consumer<Vault> question : questions) {
      Vault vault = vault(OptionalInt.empty(), 1);
      vault.encode(List.of(variable));
      question.accept(vault);
      assertThatThrownBy(() -> question.accept(vault))
          .hasMessageContaining("would pass the privacy budget");
    }
    assertThatThrownBy(
            () ->
                new Vault(ROWS, OptionalInt.empty(), new Budget(1, 1e-6), () -> 0)
                    .labels(0, Set.of(), 0.1, 2e-6))
        .hasMessageContaining("would pass");
  }

  private static Vault vault(OptionalInt rowsPerSubject, double rho) {
    return new Vault(ROWS, rowsPerSubject, new Budget(rho, 1000), new Random(1)::nextLong);
  }
}
