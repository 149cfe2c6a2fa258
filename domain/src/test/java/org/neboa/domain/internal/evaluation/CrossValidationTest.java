package org.neboa.domain.internal.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.neboa.api.FitContext;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.kde.Kde;

class CrossValidationTest {
  private static final Table ROWS = Table.computed(Schema.real(1), 45, (row, i) -> row);

  @Test
  void aSearchForSettingsNeverSeesTheFoldsTestRows() {
    CrossValidation outer =
        CrossValidation.of(ROWS, Optional.empty(), Optional.empty(), Optional.of(5), 1, false);
    try (Engine engine = ReferenceBackend.engine()) {
      for (CrossValidation.Fold fold : outer.folds()) {
        CrossValidation.Fold inner = outer.within(fold, engine, 2).folds().get(0);

        assertThat(inner.test().rows()).isEqualTo(4);
        assertThat(inner.train().followedBy(inner.test()).followedBy(fold.test()).column(0))
            .containsExactlyInAnyOrder(ROWS.column(0));
      }
    }
  }

  /** The whole numbers below n have the variance {@code (n^2 - 1) / 12}. */
  @Test
  void standardisedScoresGainTheLogOfTheTrainingRowsDeviation() {
    Optional<Table> test =
        Optional.of(Table.of(ROWS.schema(), new double[][] {{1000}, {Double.NaN}}));
    CrossValidation given =
        CrossValidation.of(ROWS, Optional.empty(), test, Optional.empty(), 0, true);
    try (Engine engine = ReferenceBackend.engine()) {
      Model model = new Kde().estimator(Settings.defaults()).fit(ROWS, new FitContext(engine, 0));
      Standing standing =
          given
              .run(
                  fold ->
                      new CrossValidation.Tested<>(
                          model, new Scores(new double[] {-1, 0}, Kind.EXACT), 0, ""))
              .standing();

      assertThat(standing.bySeed().get(0).logDensities())
          .containsExactly(
              new double[] {-1 + Math.log((45 * 45 - 1) / 12.0) / 2, 0}, within(1e-12));
      assertThat(standing.blanks()).isTrue();
    }
  }
}
