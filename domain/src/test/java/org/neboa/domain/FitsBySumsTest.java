package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.bayesnet.BayesNet;
import org.neboa.domain.internal.families.gmm.Gmm;
import org.neboa.domain.internal.families.mixture.BernoulliMixture;

/** A fit from the sums of uneven parts, beside the family's own fit to the whole table. */
class FitsBySumsTest {
  private static final int ROWS = 300;

  private final Engine engine = new Engine(new ReferenceBackend(), Engine.Kernels.COMPOSED);
  private final Random random = new Random(0);

  @ParameterizedTest
  @CsvSource({"full, 0, auto", "diagonal, 0.2, auto", "full, 0.2, x3", "spherical, 0, x3"})
  void gaussians(String covariance, double blanks, String weights) {
    Table rows =
        table(
            Schema.real(4),
            row -> {
              double x = 1e6 + random.nextGaussian() + (row % 3 == 0 ? 5 : 0);
              // The third column is constant, and the first part's weights are all 0.
              return new double[] {
                blanked(x, row, blanks),
                x / 2 + random.nextGaussian(),
                7.1,
                row < 3 ? 0 : random.nextDouble()
              };
            });
    Settings settings =
        Settings.of("components", 2).with("covariance", covariance).with("weights", weights);
    check(new Gmm(), settings.with("epochs", 6).with("restarts", 1), rows, true);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.2})
  void bits(double blanks) {
    Table rows = table(Schema.binary(5), row -> bitsOf(row, blanks));
    check(
        new BernoulliMixture(),
        Settings.of("components", 3).with("epochs", 6).with("restarts", 1),
        rows,
        true);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.2})
  void aNetwork(double blanks) {
    Table rows = table(Schema.binary(5), row -> bitsOf(row, blanks));
    check(new BayesNet(), Settings.of("structure", "x2->x0,x1->x0,x0->x4"), rows, false);
  }

  private <F extends Family & FitsBySums> void check(
      F family, Settings given, Table rows, boolean startsFromSample) {
    Settings settings = given.validated(family.settings());
    FitContext context = new FitContext(engine, 1);
    Table sample = rows.spread(40);

    List<Table> parts =
        Stream.of(IntStream.range(0, 3), IntStream.range(3, 100), IntStream.range(100, ROWS))
            .map(part -> rows.selectRows(part.toArray()))
            .toList();
    Model divided =
        family.fitBySums(
            settings,
            new FitsBySums.Parts(
                sample,
                ROWS,
                question ->
                    parts.stream()
                        .map(part -> family.sums(settings, question, part, engine))
                        .reduce(FitsBySumsTest::plus)
                        .orElseThrow()),
            context);

    Model first = family.estimator(settings).fit(sample, context);
    Model whole =
        family
            .estimator(settings)
            .fit(rows, startsFromSample ? context.withStart(first.snapshot()) : context);
    double[] expected = whole.score(rows, engine).logDensities();
    assertThat(divided.score(rows, engine).logDensities()).containsExactly(expected, within(1e-7));
    assertThat(Math.abs(first.score(rows, engine).logDensity(5) - expected[5])).isGreaterThan(1e-4);
  }

  private static Named<Array> plus(Named<Array> some, Named<Array> more) {
    return some.mapNamed(
        (name, array) -> {
          assertThat(more.get(name).shape()).isEqualTo(array.shape());
          double[] sum = array.toDoubles();
          Arrays.setAll(sum, i -> sum[i] + more.get(name).get(i));
          return Array.of(array.shape(), sum);
        });
  }

  private double[] bitsOf(int row, double blanks) {
    double rate = row % 3 == 0 ? 0.8 : 0.2;
    return DoubleStream.generate(() -> blanked(random.nextDouble() < rate ? 1 : 0, row, blanks))
        .limit(5)
        .toArray();
  }

  /** Only the last part has blanks. */
  private double blanked(double cell, int row, double share) {
    return row >= 100 && random.nextDouble() < share ? Double.NaN : cell;
  }

  private static Table table(Schema schema, IntFunction<double[]> row) {
    return Table.of(schema, IntStream.range(0, ROWS).mapToObj(row).toArray(double[][]::new));
  }
}
