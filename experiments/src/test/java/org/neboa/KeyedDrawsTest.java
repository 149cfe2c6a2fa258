package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.internal.verification.SmallTables;

/** Samples and fills do not depend on how their rows are divided. */
class KeyedDrawsTest {
  private static final Neboa NEBOA = Neboa.open(Configuration.defaults(), Progress.SILENT);

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  @ParameterizedTest
  @CsvSource({
    "nade,bits,epochs,1",
    "bernoulli-mixture,bits,epochs,2",
    "bayes-net,bits,parents,2",
    "gmm,reals,components,2",
    "rnade,reals,epochs,1",
    "deep-nade,mixed,epochs,1",
    "table,mixed,epochs,1"
  })
  void partsJoinUpToTheWhole(String name, String columns, String setting, String value) {
    Settings settings = Settings.of(setting, value);
    Table rows = SmallTables.narrow(NEBOA.family(name), settings, 1).get(columns);
    FittedModel model = NEBOA.fit(name, FitOptions.of(settings).withoutPercentiles(), rows);
    Table whole = model.sample(300, 5);
    Table.Builder builder = new Table.Builder(whole.schema());
    for (int r = 0; r < 40; r++) {
      double[] row = whole.row(r);
      Arrays.fill(row, r * r % (row.length + 1), row.length, Double.NaN);
      builder.add(row);
    }
    Table gaps = builder.build();

    assertThat(
            model
                .sample(3, 5)
                .followedBy(model.sample(260, 5, 3))
                .followedBy(model.sample(37, 5, 263)))
        .isEqualTo(whole);
    for (FittedModel.Fill how : FittedModel.Fill.values()) {
      Table rest = gaps.selectRows(IntStream.range(7, 40).toArray());
      assertThat(model.impute(gaps.head(7), how, 5).followedBy(model.impute(rest, how, 5, 7)))
          .as("%s", how)
          .isEqualTo(model.impute(gaps, how, 5));
    }
  }

  @Test
  void farRowsAreReachedAtOnceAndNoBlockRepeatsAnother() {
    FittedModel model = NEBOA.fit("gmm", new double[][] {{0.5}, {1.5}, {4}});
    long far = 5_000_000_000L;

    Table whole = model.sample(9000, 1, far);

    assertThat(model.sample(4500, 1, far).followedBy(model.sample(4500, 1, far + 4500)))
        .isEqualTo(whole);
    assertThat(whole.followedBy(model.sample(9000, 1)).known(0).distinct().count())
        .isEqualTo(18_000);
  }

  @Test
  void chainsTakenInTurnRunOnPastTheShortBlocks() {
    Table rows = SmallTables.narrow(NEBOA.family("rbm"), Settings.defaults(), 1).get("bits");
    Settings settings =
        Settings.of("epochs", 1)
            .with("hidden", 4)
            .with("chains", 5)
            .with("burn-in", 3)
            .with("thinning", 1);
    FittedModel model = NEBOA.fit("rbm", FitOptions.of(settings).withoutPercentiles(), rows);

    assertThat(model.sample(2, 7).followedBy(model.sample(38, 7, 2)))
        .isEqualTo(model.model().sample(40, 7, NEBOA.engine()));
  }
}
