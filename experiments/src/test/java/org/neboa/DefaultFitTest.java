package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.Findings;
import org.neboa.api.FitContext;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.internal.fitting.SimplerFamily;

/** The choice of a family when none is named. */
class DefaultFitTest {
  /** Four towns in two counties are evidence enough of a rule in 48 rows, but not in 36 of them. */
  @Test
  void aRuleThatOnlyTheWholeTableShowsKeepsTheTableFamily() {
    Schema schema =
        Schema.of(Column.categorical("town", List.of("a", "b", "c", "d")), Column.binary("county"));
    Table rows =
        Table.of(
            schema,
            IntStream.range(0, 48)
                .mapToObj(r -> new double[] {r % 4, r % 2})
                .toArray(double[][]::new));

    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      Family table = neboa.family("table");
      FitContext context = new FitContext(neboa.engine(), 0);
      // Barely trained, the network would lose to counting on every fold.
      Family hasty =
          (Family)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Family.class},
                  (self, method, arguments) -> table.estimator(Settings.of("epochs", 1)));

      assertThat(
              ((Findings) hasty.estimator(Settings.defaults()).fit(rows.head(36), context)).rules())
          .isEmpty();
      assertThat(SimplerFamily.betterThan(hasty, neboa::family, rows, context, Progress.SILENT))
          .isEmpty();
      assertThat(
              SimplerFamily.betterThan(
                  hasty, neboa::family, rows.head(36), context, Progress.SILENT))
          .contains("bayes-net");
    }
  }
}
