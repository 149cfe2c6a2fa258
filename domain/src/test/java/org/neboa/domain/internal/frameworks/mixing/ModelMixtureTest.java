package org.neboa.domain.internal.frameworks.mixing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.neboa.api.BlanksException;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.bayesnet.BayesNet;
import org.neboa.domain.internal.families.larc.Larc;
import org.neboa.domain.internal.operations.Operations;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.ContractSuite;

class ModelMixtureTest {
  private static final Engine ENGINE = ReferenceBackend.engine();
  private static final Table ROWS = BitTables.chain(200, 4, 0.9, 1);

  /** Its members disagree, so a fill from the wrong one shows. */
  private static final class TwoNetworks implements Family {
    @Override
    public String name() {
      return ModelMixture.NAME;
    }

    @Override
    public String summary() {
      return "Bits that repeat, and bits that alternate";
    }

    @Override
    public List<Setting<?>> settings() {
      return List.of();
    }

    @Override
    public Set<BlanksException.Task> withAnyBlanks() {
      return Set.of(BlanksException.Task.values());
    }

    @Override
    public Estimator estimator(Settings settings) {
      return (rows, context) ->
          ModelMixture.of(
              List.of(network(rows), network(BitTables.chain(200, 4, 0.1, 2))),
              new double[] {0.7, 0.3});
    }

    @Override
    public Model restore(Snapshot snapshot) {
      return Operations.restore(snapshot, new BayesNet()::restore);
    }
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @TestFactory
  Stream<DynamicTest> itKeepsTheContract() {
    return new ContractSuite(
            new TwoNetworks(), Settings.defaults(), ROWS, List.of(ENGINE), same -> same)
        .checks();
  }

  /**
   * Heads come 6 times in 10, and the coins give 0.9 and 0.1: so {@code 0.9 w + 0.1 (1 - w) = 0.6}.
   */
  @Test
  void theWeightsAreTheLikeliest() {
    List<Scores> coins =
        Stream.of(0.9, 0.1)
            .map(
                heads ->
                    new Scores(
                        IntStream.range(0, 5000)
                            .mapToDouble(row -> -1000 + Math.log(row % 10 < 6 ? heads : 1 - heads))
                            .toArray(),
                        Kind.EXACT))
            .toList();

    assertThat(ModelMixture.weights(coins))
        .containsExactly(new double[] {0.625, 0.375}, within(1e-4));
  }

  @Test
  void itFillsOnlyIfEveryMemberSumsOutAnyBlanks() {
    Model larc =
        new Larc().estimator(Settings.of("epochs", 1)).fit(ROWS, new FitContext(ENGINE, 1));
    double[] even = {0.5, 0.5};

    assertThat(ModelMixture.of(List.of(network(ROWS), network(ROWS)), even))
        .isInstanceOf(Imputer.class);
    assertThat(ModelMixture.of(List.of(network(ROWS), larc), even)).isNotInstanceOf(Imputer.class);
  }

  @Test
  void otherColumnsOrBadWeightsAreRefused() {
    Model one = network(ROWS);

    for (double[] weights : new double[][] {{1}, {0.5, 0.6}, {1.5, -0.5}}) {
      assertThatThrownBy(() -> ModelMixture.of(List.of(one, one), weights))
          .isInstanceOf(InputException.class);
    }
    assertThatThrownBy(
            () ->
                ModelMixture.of(
                    List.of(one, network(ROWS.withoutColumn(3))), new double[] {0.5, 0.5}))
        .isInstanceOf(InputException.class);
  }

  private static Model network(Table rows) {
    return new BayesNet().estimator(Settings.defaults()).fit(rows, new FitContext(ENGINE, 1));
  }
}
