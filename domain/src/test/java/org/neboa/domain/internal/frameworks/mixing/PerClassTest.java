package org.neboa.domain.internal.frameworks.mixing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.Explainer;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.larc.Larc;
import org.neboa.domain.internal.families.mixture.BernoulliMixture;

class PerClassTest {
  private static final double BLANK = Double.NaN;
  private static final Schema SCHEMA =
      new Schema(
          List.of(Column.categorical("pet", List.of("cat", "dog")), Column.binary("barks")), true);

  private final Engine engine = ReferenceBackend.engine();

  /** Shares 3/4 and 1/4; with a pseudocount of 1, P(barks) is 1/5 for cats and 2/3 for dogs. */
  private final Classifier model =
      (Classifier)
          PerClass.fit(
              new BernoulliMixture().estimator(Settings.of("components", 1).with("smoothing", 1)),
              Table.of(SCHEMA, new double[][] {{0, 0}, {1, 1}, {0, 0}, {0, 0}}),
              0,
              new FitContext(engine, 0));

  @Test
  void scoresEachClassWithOrWithoutLabels() {
    for (Table rows :
        List.of(
            Table.of(SCHEMA, new double[][] {{0, 1}}),
            Table.of(SCHEMA, new double[][] {{BLANK, 1}}),
            Table.of(new double[][] {{1}}))) {
      assertThat(
              model.scoreClasses(rows, engine).stream()
                  .mapToDouble(own -> Math.exp(own.logDensity(0)))
                  .toArray())
          .containsExactly(new double[] {0.15, 1 / 6.0}, within(1e-12));
    }
  }

  @Test
  void explainsByEachRowsClassIfTheClassesModelsCan() {
    Table rows =
        Table.of(SCHEMA, new double[][] {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {1, 1}, {1, 1}, {1, 1}});
    Model explaining =
        PerClass.fit(
            new Larc().estimator(Settings.of("epochs", 2)), rows, 0, new FitContext(engine, 0));
    Table asked = Table.of(SCHEMA, new double[][] {{0, 1}, {1, 1}, {BLANK, 1}});
    Scores joint = explaining.score(asked, engine);
    double catsLogit = explaining.snapshot().children().get(0).arrays().get("b").get(0);

    assertThat(((Explainer) explaining).surprises(asked, engine).toDoubles())
        .containsExactly(
            new double[] {joint.logDensity(1) - joint.logDensity(0), -catsLogit, 0, 0, 0, 0},
            within(1e-12));
  }

  @Test
  void scoresTheJointAndSumsOutABlankLabel() {
    assertThat(
            model
                .score(Table.of(SCHEMA, new double[][] {{1, 1}, {BLANK, 1}}), engine)
                .logDensities())
        .containsExactly(new double[] {Math.log(1 / 6.0), Math.log(1 / 6.0 + 0.15)}, within(1e-12));
  }

  @Test
  void samplesAndFillsFollowTheJoint() {
    Table samples = model.sample(4000, 1, engine);
    assertThat(
            IntStream.range(0, 4000)
                    .filter(row -> samples.get(row, 0) == 1 && samples.get(row, 1) == 1)
                    .count()
                / 4000.0)
        .isCloseTo(1 / 6.0, within(0.02));
    Table filled =
        ((Imputer) model)
            .draw(
                Table.of(SCHEMA, new double[][] {{BLANK, 0}}).selectRows(new int[4000]), 1, engine);
    assertThat(Arrays.stream(filled.column(0)).average().orElseThrow())
        .isCloseTo((1 / 12.0) / (1 / 12.0 + 0.6), within(0.02));
  }
}
