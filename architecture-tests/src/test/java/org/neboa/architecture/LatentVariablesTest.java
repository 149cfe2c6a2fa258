package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.neboa.api.Evaluation;
import org.neboa.api.Imputer;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.evaluation.Standing;
import org.neboa.internal.config.Families;

/** A linear {@code vae} of reals is a factor model, whose every answer has a closed form. */
class LatentVariablesTest {
  private final Engine engine = Engines.ND4J_FUSED.open(DType.FLOAT64);

  /**
   * x = (z, 2 z) plus standard noise, so its covariance is (2, 2; 2, 5). The proposal is too wide.
   */
  private final Model model =
      Families.installed()
          .named("vae")
          .restore(
              new Snapshot(
                  "vae",
                  Settings.of("latents", 1)
                      .with("layers", 0)
                      .with("hidden", 1)
                      .with("dropout", 0)
                      .with("draws", 1)
                      .with("min-scale", 0)
                      .with("samples", 400),
                  Schema.real(2),
                  Named.of("centre", Array.vector(0, 0))
                      .with("scale", Array.vector(1, 1))
                      .with("latents_W", Array.vector(0.1, 0, 0.3, 0).reshape(Shape.of(2, 2)))
                      .with("latents_b", Array.vector(0, 0.5))
                      .with("cells_W", Array.vector(1, 2, 0, 0).reshape(Shape.of(1, 4)))
                      .with(
                          "cells_b",
                          Array.vector(0, 0, Math.log(Math.E - 1), Math.log(Math.E - 1)))));

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void eachRowsErrorIsAsLargeAsItSays() {
    Table rows = model.sample(2000, 1, engine);
    Scores scores = model.score(rows, engine);
    double[] truth = new double[rows.rows()];
    double[] z = new double[rows.rows()];
    for (int r = 0; r < z.length; r++) {
      double a = rows.get(r, 0);
      double b = rows.get(r, 1);
      truth[r] = -Math.log(2 * Math.PI * Math.sqrt(6)) - (5 * a * a - 4 * a * b + 2 * b * b) / 12;
      z[r] = (scores.logDensity(r) - truth[r]) / scores.stdError(r);
    }
    assertThat(StatUtils.variance(z)).isBetween(0.85, 1.15);
    Evaluation mean = scores.evaluation();
    assertThat(mean.kind()).isEqualTo(Kind.LOWER_BOUND);
    Interval interval = mean.interval().orElseThrow();
    assertThat(StatUtils.mean(truth)).isBetween(interval.low(), interval.high() + 0.002);
    assertThat(interval.high() - interval.low()).isLessThan(0.01);
    assertThat(StatUtils.variance(rows.column(1))).isCloseTo(5, within(0.5));
  }

  @Test
  void aBlankIsSummedOutAndFilledFromItsConditional() {
    Table row = Table.of(model.schema(), new double[][] {{2, Double.NaN}});
    Interval score = model.score(row, engine).interval(0);
    assertThat(-Math.log(4 * Math.PI) / 2 - 1).isBetween(score.low(), score.high());
    double[] fills = ((Imputer) model).draw(row.selectRows(new int[4000]), 1, engine).column(1);
    assertThat(StatUtils.mean(fills)).isCloseTo(2, within(0.1));
    assertThat(StatUtils.variance(fills)).isCloseTo(3, within(0.25));
  }

  @ParameterizedTest
  @EnumSource(names = {"LOWER_BOUND", "ESTIMATE"})
  void rowsOwnErrorsAverageOutInARanking(Kind kind) {
    double[] logs = IntStream.range(0, 1000).mapToDouble(r -> -10 + r * 1e-4).toArray();
    Standing exact =
        standing(new Scores(Arrays.stream(logs).map(log -> log - 1.5).toArray(), Kind.EXACT));
    Standing sampled = standing(new Scores(logs, kind).withStdErrors(r -> 1));
    Standing annealed = standing(new Scores(logs, r -> kind, Interval.around(0, 1)));
    assertThat(Standing.ranked(List.of(annealed, exact, sampled), own -> own))
        .containsExactly(sampled, exact, annealed);
  }

  private static Standing standing(Scores scores) {
    return new Standing(scores.evaluation(), OptionalDouble.empty(), List.of(scores), 0, false);
  }
}
