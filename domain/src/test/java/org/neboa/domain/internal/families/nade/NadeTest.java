package org.neboa.domain.internal.families.nade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.Parameter;
import org.neboa.domain.testing.BitTables;

class NadeTest {
  private final Engine engine = ReferenceBackend.engine();

  @ParameterizedTest
  @CsvSource({"sigmoid, false", "sigmoid, true", "relu, false", "relu, true"})
  void theBlockedFormulationEqualsThePapersLoop(String activation, boolean tied) {
    int columns = 37;
    int hidden = 5;
    Random random = new Random(1);
    int[] order = Randomness.of(1).permutation(columns);
    Named<Array> p =
        Named.of("W", Numbers.normal(random, columns, hidden))
            .with("V", Numbers.normal(random, columns, hidden))
            .with("c", Numbers.normal(random, hidden))
            .with("b", Numbers.normal(random, columns))
            .with("order", Array.indices(order));
    Settings settings =
        Settings.of("hidden", hidden)
            .with("activation", activation)
            .with("tied", tied)
            .with("order", "random");
    Table rows = BitTables.chain(10, columns, 0.6, 2);

    double[] expected = new double[rows.rows()];
    for (int row = 0; row < expected.length; row++) {
      double[] a = p.get("c").toDoubles();
      for (int i = 0; i < columns; i++) {
        double v = rows.get(row, order[i]);
        double logit = p.get("b").get(i);
        for (int j = 0; j < hidden; j++) {
          logit +=
              p.get(tied ? "W" : "V").get(i * hidden + j)
                  * (activation.equals("relu") ? Math.max(0, a[j]) : 1 / (1 + Math.exp(-a[j])));
          a[j] += v * p.get("W").get(i * hidden + j);
        }
        expected[row] -= Math.log1p(Math.exp(v == 1 ? -logit : logit));
      }
    }

    Model model = new Nade().restore(new Snapshot("nade", settings, rows.schema(), p));
    assertThat(model.score(rows, engine).logDensities()).containsExactly(expected, within(1e-11));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 6, 50})
  void directLinksAndAWindowAddTheirOwnSumsToEachLogit(int window) {
    int columns = 37;
    int units = 3;
    Random random = new Random(1);
    Named<Array> p =
        Named.of("W", Array.zeros(FLOAT64, Shape.of(columns, 1)))
            .with("c", Array.vector(0))
            .with("b", Numbers.normal(random, columns))
            .with("A", Numbers.normal(random, columns, columns))
            .with("U", Numbers.normal(random, window, units))
            .with("e", Numbers.normal(random, units))
            .with("F", Numbers.normal(random, columns, units))
            .with("r", Numbers.normal(random, units))
            .with("S", Numbers.normal(random, columns, units));
    Settings settings =
        Settings.of("hidden", 1)
            .with("tied", true)
            .with("direct", true)
            .with("window", window)
            .with("window-hidden", units);
    Table rows = BitTables.chain(10, columns, 0.6, 2);
    double[] expected = new double[rows.rows()];
    for (int row = 0; row < expected.length; row++) {
      for (int i = 0; i < columns; i++) {
        double logit = p.get("b").get(i);
        for (int k = 0; k < i; k++) {
          logit += rows.get(row, k) * p.get("A").get(k * columns + i);
        }
        for (int j = 0; j < units; j++) {
          double sum = p.get("e").get(j) + p.get("F").get(i * units + j);
          for (int k = Math.max(0, i - window); k < i; k++) {
            sum += rows.get(row, k) * p.get("U").get((k - i + window) * units + j);
          }
          logit += Math.max(0, sum) * (p.get("r").get(j) + p.get("S").get(i * units + j));
        }
        expected[row] -= Math.log1p(Math.exp(rows.get(row, i) == 1 ? -logit : logit));
      }
    }

    Model model = new Nade().restore(new Snapshot("nade", settings, rows.schema(), p));

    assertThat(model.score(rows, engine).logDensities()).containsExactly(expected, within(1e-10));
  }

  @Test
  void aConstantColumnStartsFromItsSmoothedRate() {
    Table ones = Table.of(new double[][] {{1}, {1}, {1}});
    double logit = Parameter.baseRateLogits("b", 1).start().values(ones, Randomness.of(0))[0];
    assertThat(-Math.log1p(Math.exp(logit))).isCloseTo(-1.609438, within(1e-6));
  }

  @Test
  void aConfidentModelGivesFiniteScoresToUnlikelyRows() {
    assertThat(
            oneInput(Array.vector(5000))
                .score(Table.of(new double[][] {{0}, {1}}), engine)
                .logDensities())
        .containsExactly(new double[] {-5000, 0}, within(0.0));
  }

  @Test
  void givenParametersAreChecked() {
    assertThatThrownBy(() -> oneInput(Array.vector(1, 2)))
        .hasMessage("the array 'b' has the shape [2] in place of [1]");
    assertThatThrownBy(() -> oneInput(Array.vector(Double.NaN)))
        .hasMessage("the array 'b' holds a value that is not finite");
  }

  private static Model oneInput(Array bias) {
    Named<Array> p =
        Named.of("W", Array.zeros(FLOAT64, Shape.of(1, 1)))
            .with("c", Array.vector(0))
            .with("b", bias);
    return new Nade()
        .restore(
            new Snapshot("nade", Settings.of("hidden", 1).with("tied", true), Schema.binary(1), p));
  }
}
