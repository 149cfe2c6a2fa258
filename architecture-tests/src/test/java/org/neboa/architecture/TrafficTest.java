package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.verification.BackendUnderTest;
import org.neboa.domain.testing.BitTables;
import org.neboa.internal.config.Backends;
import org.neboa.internal.config.Families;

/**
 * What crosses to TensorFlow and back, which is what a GPU would wait for. The families that are
 * not here send nothing, or are named in the manual as sending more.
 */
class TrafficTest {
  private static final int ROWS = 12_288;
  private static final int EPOCHS = 4;

  /** A fit sends the weights and their two moments in, and fetches them after each epoch. */
  private static final int WEIGHTS_IN_A_FIT = 3 * (EPOCHS + 2);

  private static final Map<String, Integer> BRIEF =
      Map.of(
          "epochs",
          EPOCHS,
          "batch",
          256,
          "restarts",
          1,
          "hidden",
          32,
          "components",
          4,
          "channels",
          2,
          "ais-levels",
          160,
          "burn-in",
          32,
          "transforms",
          2);

  private final Traffic traffic =
      new Traffic(
          Backends.choose(Optional.of("tensorflow"), Optional.empty())
              .open(Device.CPU, note -> {}));

  /** A cell is as large as the family's precision, which is float64 wherever there are reals. */
  @ParameterizedTest
  @CsvSource({
    "nade, bits, 4",
    "made, bits, 4",
    "larc, bits, 4",
    "deep-nade, bits, 4",
    "nade-k, bits, 4",
    "conv-nade, bits, 4",
    "rbm, bits, 4",
    "latent-tree, bits, 8",
    "bernoulli-mixture, bits, 8",
    "bayes-net, bits, 8",
    "markov-net, few bits, 8",
    "deep-nade, reals, 8",
    "rnade, reals, 8",
    "flow, reals, 8",
    "gaussian-net, reals, 8",
    "gmm, reals, 8"
  })
  void atMostThreeTimesTheDataCrossesBesideTheWeights(String family, String cells, int bytes) {
    Table rows =
        cells.equals("reals")
            ? reals()
            : BitTables.chain(ROWS, cells.equals("bits") ? 64 : 16, 0.8, 1);
    long most = 3L * ROWS * rows.width() * bytes;
    try (Engine engine = new Engine(traffic, Engine.Kernels.FUSED)) {
      Model model = fit(family, rows, engine);
      long weights = Traffic.bytesOf(model.snapshot().arrays());
      assertThat(traffic.bytes).as("fit").isLessThan(most + WEIGHTS_IN_A_FIT * weights);

      traffic.bytes = 0;
      model.score(rows, engine);
      assertThat(traffic.bytes).as("score").isPositive().isLessThan(most + 2 * weights);

      traffic.bytes = 0;
      model.sample(ROWS, 0, engine);
      assertThat(traffic.bytes).as("sample").isLessThan(most + 2 * weights);
    }
  }

  @Test
  void aKernelEstimateSendsItsPointsOnce() {
    Table rows = reals();
    try (Engine engine = new Engine(traffic, Engine.Kernels.FUSED)) {
      Family kde = Families.installed().named("kde");
      Model model =
          kde.estimator(Settings.defaults().with("bandwidth", 0.3))
              .fit(rows.head(2000), new FitContext(engine, 0));
      traffic.bytes = 0;
      model.score(rows, engine);
      long weights = Traffic.bytesOf(model.snapshot().arrays());
      assertThat(traffic.bytes).isPositive().isLessThan(2L * ROWS * rows.width() * 8 + 2 * weights);
    }
  }

  @Test
  void callsAreFew() {
    Table rows = BitTables.chain(ROWS, 64, 0.8, 1);
    try (Engine engine = new Engine(traffic, Engine.Kernels.FUSED)) {
      Model nade = fit("nade", rows, engine);
      assertThat(traffic.calls)
          .as("about one for each update")
          .isLessThan(EPOCHS * ROWS / 256 * 5 / 4);

      traffic.calls = 0;
      nade.score(rows, engine);
      assertThat(traffic.calls).isEqualTo(ROWS / traffic.batchRows());

      Model rbm = fit("rbm", rows.head(512), engine);
      traffic.calls = 0;
      rbm.sample(256, 0, engine);
      assertThat(traffic.calls).as("for 32 sweeps").isBetween(1L, 4L);
    }
  }

  @Test
  void verifyTakesTheSamePathsAsAUser() {
    assertThat(bytesToFitAndSample(BackendUnderTest.variants(traffic).get(0)))
        .isEqualTo(bytesToFitAndSample(traffic));
  }

  private long bytesToFitAndSample(Backend backend) {
    traffic.bytes = 0;
    try (Engine engine = new Engine(backend, Engine.Kernels.FUSED)) {
      fit("nade", BitTables.chain(512, 64, 0.8, 1), engine).sample(256, 0, engine);
    }
    return traffic.bytes;
  }

  private static Model fit(String name, Table rows, Engine engine) {
    Family family = Families.installed().named(name);
    Settings settings = Settings.defaults();
    for (String setting :
        family.settings().stream().map(each -> each.name()).filter(BRIEF::containsKey).toList()) {
      settings = settings.with(setting, BRIEF.get(setting));
    }
    return family.estimator(settings).fit(rows, new FitContext(engine, 0));
  }

  private static Table reals() {
    Random random = new Random(1);
    return Table.of(
        Stream.generate(() -> random.doubles(16).toArray()).limit(ROWS).toArray(double[][]::new));
  }
}
