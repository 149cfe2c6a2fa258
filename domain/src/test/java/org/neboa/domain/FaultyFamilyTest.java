package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.NeboaException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.nn.Linear;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.NumberTables;

/** A family's mistake is named before it can give a wrong score. */
class FaultyFamilyTest {
  private static final Table BITS = BitTables.chain(60, 6, 0.8, 1);
  private static final Settings BRIEF = Settings.of("epochs", 2).with("batch", 20);

  private final FitContext context = new FitContext(ReferenceBackend.engine(), 0);

  /** The weights start at 0, so the one stray link would not show at the start. */
  @ParameterizedTest
  @CsvSource({"0, 0", "5, 5", "3, 2", "5, 0"})
  void aMaskThatLeaksOneLinkIsRefusedBeforeTraining(int from, int to) {
    double[] mask =
        IntStream.range(0, 36)
            .mapToDouble(cell -> cell / 6 < cell % 6 || cell == 6 * from + to ? 1 : 0)
            .toArray();
    Family leaking =
        withLogits(
            (p, v) ->
                v.matmul(
                    p.get("A")
                        .times(Tensor.constant(Array.of(Shape.of(6, 6), mask).cast(v.type())))));

    assertThatThrownBy(() -> fit(leaking, BITS))
        .isInstanceOf(NeboaException.class)
        .hasMessageContainingAll("not autoregressive", "'x" + to + "'", "position " + (to + 1));
  }

  @Test
  void roundingInFloat32IsNoLeak() {
    try (Engine narrow = new Engine(new ReferenceBackend(), Engine.Kernels.COMPOSED, FLOAT32)) {
      Model model = new LinearFamily().estimator(BRIEF).fit(BITS, new FitContext(narrow, 0));

      assertThat(totalProbability(model)).isCloseTo(1, within(1e-5));
    }
  }

  @Test
  void anUnmaskedLayerOverNumbersIsRefused() {
    Family unmasked =
        new LayeredFamily(
            NeuralFamily.Order.FIXED, columns -> columns.outputLayer("out", columns.inputs()));

    assertThatThrownBy(() -> fit(unmasked, NumberTables.mixed(40, 1)))
        .hasMessageContainingAll("not autoregressive", "'size'");
  }

  @Test
  void aTensorOfAnotherShapeIsNamed() {
    assertThatThrownBy(
            () ->
                fit(
                    withLogits((p, v) -> v.matmul(p.get("A")).sum(-1).reshape(v.extent(0), 1)),
                    BITS))
        .isInstanceOf(NeboaException.class)
        .hasMessageContainingAll("Conditionals.logits", "[32, 1]", "must give [32, 6]");
    assertThatThrownBy(
            () ->
                fit(
                    new LayeredFamily(
                        NeuralFamily.Order.ANY, columns -> new Linear("out", columns.inputs(), 1)),
                    BITS))
        .hasMessageContainingAll("network", "[20, 1]", "must give [20, 6]");
  }

  @Test
  void logitsThatIgnoreTheRowsNeedNoAxisForThem() {
    assertThat(totalProbability(fit(withLogits((p, v) -> p.get("A").sum(0)), BITS)))
        .isCloseTo(1, within(1e-12));
  }

  @Test
  void aLossThatIsNaNFromTheStartNamesTheOperationAndNotTheRate() {
    assertThatThrownBy(() -> fit(withLogits((p, v) -> p.get("A").sum(0).plus(-1).sqrt()), BITS))
        .hasMessageContainingAll(
            "starting weights", "sqrt of float64 [6]", "FaultyFamilyTest.java:")
        .hasMessageNotContaining("try a learning-rate");
  }

  @Test
  void soDoesAGradient() {
    assertThatThrownBy(
            () -> fit(withLogits((p, v) -> p.get("A").times(p.get("A")).sum(0).sqrt()), BITS))
        .hasMessageContainingAll("starting weights", "NaN first comes from");
  }

  private double totalProbability(Model model) {
    return Arrays.stream(model.score(BitTables.all(BITS.schema()), context.engine()).logDensities())
        .map(Math::exp)
        .sum();
  }

  private Model fit(Family family, Table rows) {
    return family.estimator(BRIEF).fit(rows, context);
  }

  private static Family withLogits(Conditionals conditionals) {
    return new LinearFamily() {
      @Override
      protected List<Parameter> parameters(Settings settings, int columns) {
        return List.of(Parameter.zeros("A", columns, columns));
      }

      @Override
      protected Conditionals conditionals(Settings settings) {
        return conditionals;
      }
    };
  }
}
