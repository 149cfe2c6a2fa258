package org.neboa.domain.internal.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.neboa.api.FitContext;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.bayesnet.BayesNet;
import org.neboa.domain.testing.BitTables;

class StudiesTest {
  /** To a density of 1 everywhere, the divergence is minus the sum of the columns' entropies. */
  @Test
  void theSineChainHasTheEntropyOfItsNoise() {
    Table drawn = SineChain.draw(20_000, 3, Randomness.of(1));
    double normal = Math.log(2 * Math.PI * Math.E) / 2;

    assertThat(
            SineChain.divergence(drawn, new Scores(new double[20_000], Kind.EXACT))
                .meanLogDensity())
        .isCloseTo(-3 * normal - 2 * Math.log(0.5), within(0.03));
  }

  @Test
  void exactConditionalsMultiplyToTheModelsScores() {
    Table rows = BitTables.chain(50, 4, 0.8, 1);
    try (Engine engine = ReferenceBackend.engine()) {
      Model model =
          new BayesNet().estimator(Settings.defaults()).fit(rows, new FitContext(engine, 0));

      assertThat(BitConditionals.exact(model, rows, engine).meanLogDensity())
          .isCloseTo(model.score(rows, engine).evaluation().meanLogDensity(), within(1e-12));
    }
  }

  @Test
  void aTraceFollowsOneOfTheInterleavedChains() {
    List<Integer> bits = List.of(1, 0, 0, 0, 1, 0, 1, 1);
    Table sample = Table.computed(Schema.binary(TwoModes.UNITS), 8, (row, i) -> bits.get(row));
    TwoModes.Trace first = new TwoModes(1, 2).trace(sample, 0);

    assertThat(first.crossings()).isEqualTo(2);
    assertThat(first.upperShare()).isEqualTo(0.75);
  }
}
