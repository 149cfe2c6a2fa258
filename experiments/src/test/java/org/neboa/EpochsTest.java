package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Epoch;
import org.neboa.api.LearningCurve;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.NumberTables;

class EpochsTest {
  @TempDir Path folder;

  /** Each of these validates by its own likelihood, which its epoch's model must reproduce. */
  @ParameterizedTest
  @ValueSource(strings = {"nade", "rbm", "markov-net"})
  void anEpochsModelHasItsValidationLoss(String family) {
    Table valid = BitTables.chain(50, 4, 0.8, 2);
    List<Epoch> epochs = new ArrayList<>();
    try (Neboa neboa = open(epochs)) {
      FitOptions options =
          FitOptions.of(Settings.of("epochs", 3)).withValidation(valid).withoutPercentiles();
      FittedModel fitted = neboa.fit(family, options, BitTables.chain(200, 4, 0.8, 1));
      assertThat(epochs).extracting(Epoch::number).containsExactly(1.0, 2.0, 3.0);
      for (Epoch epoch : epochs) {
        Scores scores = epoch.model().get().orElseThrow().score(valid, neboa.engine());
        assertThat(-scores.evaluation().meanLogDensity())
            .isCloseTo(epoch.validationLoss().orElseThrow(), within(1e-4));
      }
      fitted.save(folder.resolve("m.neboa"));
      LearningCurve saved = neboa.load(folder.resolve("m.neboa")).learningCurve().orElseThrow();
      assertThat(saved.training()).isEqualTo(epochs.stream().map(Epoch::trainingLoss).toList());
      assertThat(saved).isEqualTo(fitted.learningCurve().orElseThrow());
    }
  }

  /** An iteration's loss is that of the parameters before it. */
  @Test
  void anIterationsModelHasTheNextOnesLoss() {
    Table rows = NumberTables.clusters(200, 1);
    List<Epoch> epochs = new ArrayList<>();
    try (Neboa neboa = open(epochs)) {
      Settings settings = Settings.of("components", 3).with("restarts", 1);
      neboa.fit("gmm", FitOptions.of(settings).withoutPercentiles(), rows);
      Scores scores = epochs.get(0).model().get().orElseThrow().score(rows, neboa.engine());
      assertThat(-scores.evaluation().meanLogDensity())
          .isCloseTo(epochs.get(1).trainingLoss(), within(1e-9));
    }
  }

  private static Neboa open(List<Epoch> epochs) {
    return Neboa.open(
        Configuration.defaults(),
        new Progress() {
          @Override
          public void epoch(Epoch ended) {
            epochs.add(ended);
          }
        });
  }
}
