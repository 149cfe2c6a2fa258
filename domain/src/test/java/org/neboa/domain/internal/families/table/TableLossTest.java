package org.neboa.domain.internal.families.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.FitContext;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.frameworks.tabular.Chain;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.testing.NumberTables;

class TableLossTest {

  /** The loss is written in tensors and the scores on the heap, so each checks the other. */
  @Test
  void trainingAndScoringGiveTheSameConditionals() {
    Table rows = NumberTables.mixed(300, 1);
    Engine engine = ReferenceBackend.engine();
    Settings settings =
        Settings.of("epochs", 2)
            .with("hidden", 4)
            .with("layers", 1)
            .with("components", 2)
            .with("unseen", false)
            .with("rules", false)
            .with("min-subjects", 1);
    TableModel model =
        (TableModel)
            new TableFamily()
                .estimator(settings)
                .fit(rows, new FitContext(engine, 0).withValidation(rows));
    TableLoss loss = (TableLoss) model.objective();
    Tensor encoded = Tensor.constant(loss.encode(rows, Vectors.range(20), FLOAT64));
    IntFunction<Tensor> prefix =
        k ->
            Tensor.filled(FLOAT64, Shape.of(20, 3), 1)
                .cumsum(1, false)
                .negate()
                .plus(k + 1)
                .greaterThan(encoded.scalar(0));
    Step step =
        (p, in) ->
            Step.Result.of(
                "sums",
                IntStream.range(0, 3)
                    .mapToObj(
                        k ->
                            loss.logMasses(p, encoded, prefix.apply(k), Optional.empty())
                                .slice(1, k, k + 1))
                    .reduce(Tensor::plus)
                    .orElseThrow()
                    .plus(
                        TableCodec.restore(model.snapshot())
                            .columns
                            .get(2)
                            .rounding()
                            .logJacobian()));

    double[] scores =
        model
            .rows()
            .logDensities(
                model.rows().extended(rows.head(20)),
                new Chain(model.network, Vectors.range(3)),
                engine,
                new Progress.Task() {});
    assertThat(engine.run(model.parameters(), step, Named.none()).get("sums").toDoubles())
        .containsExactly(scores, within(1e-8));
  }
}
