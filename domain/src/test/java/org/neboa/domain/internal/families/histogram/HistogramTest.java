package org.neboa.domain.internal.families.histogram;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.testing.NumberTables;

class HistogramTest {
  private final Engine engine = ReferenceBackend.engine();

  @Test
  void aBinIsClosedBelowAtTheDecimalThatTheUserWrote() {
    Model model =
        fit(
            Settings.of("origin", 0).with("bandwidth", 0.2),
            NumberTables.column(0.6, 0.7, 0.5, -0.1));
    assertThat(
            Arrays.stream(
                    model.score(NumberTables.column(0.79, 0.4, -0.2, 0.8), engine).logDensities())
                .map(Math::exp)
                .toArray())
        .containsExactly(new double[] {2.5, 1.25, 1.25, 0}, within(1e-12));
  }

  /** The quartiles are 3.5 apart, the range is 7, and there are 2^3 rows. */
  @ParameterizedTest
  @CsvSource({"freedman-diaconis, 3.5", "sturges, 1.75"})
  void rulesGiveTheirWidths(String rule, double width) {
    assertThat(
            fit(Settings.of("bandwidth", rule), NumberTables.column(0, 1, 2, 3, 4, 5, 6, 7))
                .snapshot()
                .arrays()
                .get("widths")
                .get(0))
        .isCloseTo(width, within(1e-12));
  }

  @Test
  void aRowThatNoBinMatchesCannotBeFilled() {
    Imputer model =
        (Imputer)
            fit(
                Settings.of("bandwidth", "1,10"),
                NumberTables.reals(new double[] {0, 0}, new double[] {0.5, 20}));
    assertThat(model.guess(NumberTables.reals(new double[] {0.1, NaN}), 0, engine).row(0))
        .containsExactly(0.1, 15);
    assertThatThrownBy(
            () ->
                model.guess(
                    NumberTables.reals(new double[] {0, 0}, new double[] {9, NaN}), 0, engine))
        .hasMessageStartingWith("row 2, column 'x1': no bin");
  }

  private Model fit(Settings settings, Table rows) {
    return new Histogram().estimator(settings).fit(rows, new FitContext(engine, 0));
  }
}
