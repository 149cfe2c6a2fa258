package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Checkpoints;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Findings;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.Trainer;
import org.neboa.domain.TrainingSettings;

/** Fits to tables of over a million rows, which are computed and never held. */
class LargeTablesTest {
  private static final int ROWS = 1_200_003;
  private static final int RARE = 777_777;
  private static final Neboa NEBOA = Neboa.open(Configuration.defaults(), Progress.SILENT);

  /** Sorted: 00 in the first half of the rows, then 01 in a quarter, then 11. */
  private static final Table SORTED_BITS =
      Table.computed(Schema.binary(2), ROWS, (r, i) -> r >= (i == 0 ? 0.75 : 0.5) * ROWS ? 1 : 0);

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.9})
  void aSplitHasEveryRowOnce(double share) {
    int rows = share < 0.5 ? ROWS : 105_001;
    Table numbered = Table.computed(Schema.real(share < 0.5 ? 1 : 100), rows, (r, i) -> r);

    Split split = Split.of(numbered, new FitContext(NEBOA.engine(), 3), share);

    assertThat(numbered.isLarge()).isTrue();
    assertThat(split.validation().rows()).isEqualTo(share < 0.5 ? Table.SAMPLE_ROWS : 94_501);
    assertThat(
            Arrays.equals(
                DoubleStream.concat(split.train().known(0), split.validation().known(0))
                    .sorted()
                    .toArray(),
                numbered.column(0)))
        .isTrue();
  }

  @Test
  void anEpochSeesEveryRowOnceInBatchesFromAllOverTheTable() {
    Table numbered = Table.computed(Schema.real(1), ROWS, (r, i) -> r);
    BitSet seen = new BitSet();
    DoubleSummaryStatistics means = new DoubleSummaryStatistics();
    Objective recording =
        new Objective() {
          private int calls;

          @Override
          public Array encode(Table rows, int[] indices, DType type) {
            // The first call is for the objective's first memory.
            if (rows.rows() == ROWS && calls++ > 0) {
              Arrays.stream(indices).forEach(seen::set);
              means.accept(Arrays.stream(indices).average().orElseThrow() / ROWS);
            }
            return rows.toArray(indices, type, 0);
          }

          @Override
          public Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
            return rows.times(0).plus(p.get("w")).sum(1);
          }
        };
    Settings settings =
        TrainingSettings.complete(Settings.of("epochs", 1).with("batch", ROWS / 3), ROWS);

    new Trainer(
            recording,
            settings,
            new Split(numbered, numbered.head(1)),
            new FitContext(NEBOA.engine(), 1))
        .fit(List.of(Parameter.zeros("w", 1)));

    assertThat(seen.cardinality()).isEqualTo(ROWS);
    assertThat(means.getCount()).isEqualTo(3);
    assertThat(List.of(means.getMin(), means.getMax()))
        .allMatch(mean -> Math.abs(mean - 0.5) < 0.02);
  }

  @Test
  void aNetworkLearnsSortedRowsAndResumesInsideAnEpoch() {
    Estimator nade =
        NEBOA
            .family("nade")
            .estimator(
                Settings.of("epochs", 1)
                    .with("batch", 4000)
                    .with("hidden", 4)
                    .with("learning-rate", 0.1));
    List<Named<Array>> saves = new ArrayList<>();
    FitContext context = new FitContext(NEBOA.engine(), 1);

    Model whole = nade.fit(SORTED_BITS, context.withCheckpoints(keeping(saves, Named.none())));
    Model resumed = nade.fit(SORTED_BITS, context.withCheckpoints(keeping(saves, saves.get(0))));

    assertThat(saves).hasSize(3);
    assertThat(resumed.snapshot().arrays()).isEqualTo(whole.snapshot().arrays());
    assertThat(probabilities(whole)).containsExactly(new double[] {0.5, 0.25, 0.25}, within(0.01));
  }

  @Test
  void countsAndMixturesUseEveryRow() {
    Table bits =
        Table.computed(
            Schema.binary(2),
            ROWS,
            (r, i) -> r == RARE && i == 0 ? Double.NaN : SORTED_BITS.get(r, i));
    Table reals = Table.computed(Schema.real(1), ROWS, (r, i) -> r);
    double[] shares = {600_002.0 / ROWS, 300_001.0 / ROWS, 300_000.0 / ROWS};

    Model network =
        NEBOA
            .fit("bayes-net", Settings.of("structure", "x0->x1").with("smoothing", 0), bits)
            .model();
    Model mixture =
        NEBOA
            .fit(
                "bernoulli-mixture", Settings.of("components", 1).with("smoothing", 0), SORTED_BITS)
            .model();
    FittedModel normal = NEBOA.fit("gmm", Settings.of("components", 1).with("min-scale", 0), reals);

    assertThat(probabilities(network)).containsExactly(shares, within(1e-6));
    assertThat(mixture.snapshot().arrays().get("means").toDoubles())
        .containsExactly(new double[] {shares[2], 1 - shares[0]}, within(1e-12));
    Named<Array> moments = normal.model().snapshot().arrays();
    assertThat(moments.get("means").get(0)).isCloseTo((ROWS - 1) / 2.0, within(1e-6));
    assertThat(moments.get("covariances").get(0) * 12 / ((double) ROWS * ROWS - 1))
        .isCloseTo(1, within(1e-9));
    assertThat(normal.percentiles(reals.selectRows(ROWS / 4))[0]).isCloseTo(50, within(5.0));
  }

  @Test
  void theTableFamilyFindsWhatOnlyOneRowShows() {
    Schema schema =
        Schema.of(
            Column.real("low"),
            Column.real("high"),
            Column.integer("top"),
            Column.categorical("kind", List.of("a", "b", "rare")));
    Table rows =
        Table.computed(
            schema,
            ROWS,
            (r, i) ->
                switch (i) {
                  case 0 -> r == RARE ? 1.25 : r % 41;
                  case 1 -> r == RARE + 1 ? 1 : r % 41 + r % 37;
                  case 2 -> r == RARE + 2 ? 9000 : r == RARE + 3 ? Double.NaN : r % 41 + r % 43 + 1;
                  default -> r == RARE + 4 ? 2 : r % 2;
                });

    FittedModel model =
        NEBOA.fit(
            "table",
            FitOptions.of(Settings.of("seconds", 0.05).with("min-subjects", 1))
                .withoutPercentiles(),
            rows);

    assertThat(rows.get(RARE + 1, 0)).isGreaterThan(rows.get(RARE + 1, 1));
    Findings found = model.as(Findings.class, "has no findings");
    assertThat(found.rules()).contains("low < top").doesNotContain("low <= high");
    assertThat(String.join("\n", found.findings()))
        .contains("in steps of 0.25", "to 9000", "sometimes blank");
    assertThat(
            model
                .score(rows.selectRows(RARE, RARE + 1, RARE + 2, RARE + 3, RARE + 4))
                .logDensities())
        .doesNotContain(Double.NEGATIVE_INFINITY);
  }

  private static double[] probabilities(Model model) {
    Table each = Table.of(Schema.binary(2), new double[][] {{0, 0}, {0, 1}, {1, 1}});
    return Arrays.stream(model.score(each, NEBOA.engine()).logDensities()).map(Math::exp).toArray();
  }

  private static Checkpoints keeping(List<Named<Array>> saves, Named<Array> resumed) {
    return new Checkpoints() {
      @Override
      public Named<Array> saved() {
        return resumed;
      }

      @Override
      public void save(Named<Array> state) {
        saves.add(state);
      }
    };
  }
}
