package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.BitProbabilities;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.convnade.ConvNade;
import org.neboa.domain.testing.BitTables;

/** Sampling from kept activations, on grids too large for the contract suite to enumerate. */
class ConvNadeTest {
  private static final Settings SMALL =
      Settings.of("channels", 6).with("layers", 2).with("radius", 2).with("epochs", 1);

  /**
   * With logits so large that no draw is in doubt, each bit must be the one that scoring expects.
   */
  @ParameterizedTest
  @CsvSource({"7, 5, true", "2, 19, true", "1, 35, false", "17, 2, false", "23, 1, true"})
  void eachBlankIsDrawnFromItsConditional(int height, int width, boolean runningSum) {
    int pixels = height * width;
    Model model = nearlyCertain(SMALL.with("width", width).with("running-sum", runningSum), pixels);
    Table whole = BitTables.chain(12, pixels, 0.5, 2);
    double[][] cells = new double[whole.rows()][];
    for (int r = 0; r < cells.length; r++) {
      cells[r] = whole.row(r);
      Arrays.fill(cells[r], r + 1, pixels, Double.NaN);
    }

    for (Engines kind : Engines.values()) {
      try (Engine engine = kind.open(FLOAT64)) {
        Table drawn = ((Imputer) model).draw(Table.of(model.schema(), cells), 1, engine);
        Array expected = ((BitProbabilities) model).probabilities(drawn, ReferenceBackend.engine());

        int ones = 0;
        int blanks = 0;
        for (int at = 0; at < expected.shape().size(); at++) {
          double given = cells[at / pixels][at % pixels];
          double bit = drawn.get(at / pixels, at % pixels);
          assertThat(bit).isEqualTo(Double.isNaN(given) ? expected.get(at) : given);
          blanks += Double.isNaN(given) ? 1 : 0;
          ones += Double.isNaN(given) ? (int) bit : 0;
        }
        assertThat(ones).as("draws that vary").isBetween(blanks / 20, blanks - blanks / 20);
      }
    }
  }

  @Test
  void theWidthIsASquaresSideOrOneLineAndMustDivideTheColumns() {
    assertThat(fit(SMALL, 9).settings().asMap()).containsEntry("width", "3");
    assertThat(fit(SMALL, 8).settings().asMap()).containsEntry("width", "8");
    assertThatThrownBy(() -> fit(SMALL.with("width", 3), 8))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("divide the 8 columns");
  }

  private static Model nearlyCertain(Settings settings, int pixels) {
    Snapshot fitted = fit(settings, pixels);
    Random random = new Random(1);
    Named<Array> arrays =
        fitted
            .arrays()
            .only(name -> !name.equals("order"))
            .map(array -> Numbers.normal(random, array.shape().extents()));
    // Weights of alternating sign keep the logits on both sides of 0.
    Array output =
        Array.of(arrays.get("output_W").shape(), new double[] {1e9, -1e9, 1e9, -1e9, 1e9, -1e9});
    return new ConvNade()
        .restore(
            fitted.withArrays(
                arrays
                    .with("output_W", output)
                    .with("b", Numbers.map(arrays.get("b"), z -> 1e9 * z))));
  }

  private static Snapshot fit(Settings settings, int pixels) {
    try (Engine engine = Engines.ND4J_FUSED.open(FLOAT64)) {
      return new ConvNade()
          .estimator(settings)
          .fit(BitTables.chain(20, pixels, 0.8, 1), new FitContext(engine, 0))
          .snapshot();
    }
  }
}
