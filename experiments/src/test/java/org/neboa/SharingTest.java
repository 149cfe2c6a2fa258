package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.Guice;
import com.google.inject.Injector;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.testing.BitTables;

/** neboa inside a larger application. */
class SharingTest {
  @Test
  void theGuiceModuleBindsOneNeboaAndLeavesTheRestToTheApplication() {

    Injector injector =
        Guice.createInjector(new NeboaModule(Configuration.defaults().with("seed", 1)));

    try (Neboa neboa = injector.getInstance(Neboa.class)) {
      assertThat(injector.getInstance(Neboa.class)).isSameAs(neboa);
      assertThat(neboa.configuration().seed()).isEqualTo(1);
      assertThat(injector.getExistingBinding(com.google.inject.Key.get(Configuration.class)))
          .isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nd4j", "tensorflow"})
  void eightThreadsScoringOneModelGetOneThreadsAnswers(String backend) throws Exception {
    Table rows = BitTables.chain(300, 40, 0.8, 1);
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try (Neboa neboa =
        Neboa.open(Configuration.defaults().with("backend", backend), Progress.SILENT)) {
      for (String family : List.of("nade", "made")) {
        FittedModel model = neboa.fit(family, Settings.of("epochs", 1).with("hidden", 300), rows);
        List<Callable<double[]>> calls =
            IntStream.range(0, 60)
                .<Callable<double[]>>mapToObj(
                    call -> () -> model.score(rows.head(1 + 5 * call)).logDensities())
                .toList();

        List<Future<double[]>> together = threads.invokeAll(calls);

        for (int call = 0; call < calls.size(); call++) {
          assertThat(together.get(call).get()).isEqualTo(calls.get(call).call());
        }
      }
    } finally {
      threads.shutdown();
    }
  }
}
