package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.neboa.api.Explainer;
import org.neboa.api.FitContext;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.Linear;
import org.neboa.domain.nn.MaskedLinear;
import org.neboa.domain.nn.Residual;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.ContractSuite;
import org.neboa.domain.testing.NumberTables;

/** Families made of the public layers keep the contract, whatever the columns' types. */
class NeuralFamilyTest {
  private static final Settings BRIEF =
      Settings.of("epochs", 3).with("batch", 32).with("learning-rate", 0.03).with("components", 2);
  private static final Table MIXED = NumberTables.mixed(100, 1);

  @TestFactory
  Stream<DynamicTest> maskedLayersOverALabelAnIntegerAndAReal() {
    return checks(
        NeuralFamily.Order.FIXED, NeuralFamilyTest::masked, BRIEF.with("order", "2,0,1"), MIXED);
  }

  @TestFactory
  Stream<DynamicTest> maskedLayersOverBits() {
    return checks(
        NeuralFamily.Order.FIXED, NeuralFamilyTest::masked, BRIEF, BitTables.chain(100, 4, 0.8, 1));
  }

  @TestFactory
  Stream<DynamicTest> aResidualBlockInAnyOrderWithBlanks() {
    return checks(
        NeuralFamily.Order.ANY,
        columns ->
            new Linear("in", columns.inputs(), 3)
                .then(Residual.block("block", 3, 0.1))
                .then(columns.outputLayer("out", 3)),
        BRIEF,
        NumberTables.blanked(MIXED, 0.1, 1));
  }

  @Test
  void theStrangeCellIsTheSurprisingOne() {
    Engine engine = ReferenceBackend.engine();
    Explainer model =
        (Explainer)
            new LayeredFamily(NeuralFamily.Order.FIXED, NeuralFamilyTest::masked)
                .estimator(BRIEF)
                .fit(MIXED, new FitContext(engine, 0));

    double[] nats =
        model
            .surprises(
                Table.of(MIXED.schema(), new double[][] {{1, 2, 200}, {1, 2, Double.NaN}}), engine)
            .toDoubles();

    assertThat(nats[2]).isGreaterThan(10 + nats[0] + nats[1]);
    assertThat(Arrays.copyOfRange(nats, 3, 6)).containsExactly(nats[0], nats[1], 0);
  }

  private static Layer masked(Columns columns) {
    int[] hidden = MaskedLinear.hiddenDegrees(4, columns.count());
    return new MaskedLinear("in", columns.inputDegrees(), hidden)
        .then(Layer.of(Tensor::tanh))
        .then(new MaskedLinear(columns.outputLayer("out", 4), hidden, columns.outputDegrees()));
  }

  private static Stream<DynamicTest> checks(
      NeuralFamily.Order order, Function<Columns, Layer> network, Settings settings, Table data) {
    return new ContractSuite(
            new LayeredFamily(order, network),
            settings,
            data,
            List.of(ReferenceBackend.engine()),
            UnaryOperator.identity())
        .checks();
  }
}
