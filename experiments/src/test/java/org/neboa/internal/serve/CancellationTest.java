package org.neboa.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.neboa.Configuration;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.domain.testing.BitTables;

/** One worker serves a model that scores at once, but whose chains would take hours to sample. */
@Timeout(120)
class CancellationTest {
  private final RequestProgress notes = new RequestProgress(note -> {});
  private final Semaphore steps = new Semaphore(0);
  private final Neboa neboa =
      Neboa.open(
          Configuration.defaults(),
          new Progress() {
            @Override
            public void checkCancelled() {
              steps.release();
              notes.checkCancelled();
            }
          });

  @AfterEach
  void close() {
    neboa.close();
  }

  @Test
  void aClientThatLeavesFreesItsWorker() throws IOException, InterruptedException {
    try (Service service = start(Duration.ofDays(1))) {
      steps.drainPermits();
      try (Client leaving =
          new Client(service.address(), "POST /sample?n=50000", "Content-Length: 2")) {
        leaving.send("{}");
        steps.acquire();
      }

      assertThat(Client.ask(service.address(), "POST /score", "[[0,1,1]]").ok().get("rows"))
          .hasSize(1);
    }
  }

  @Test
  void aComputationHasATimeLimit() throws IOException {
    try (Service service = start(Duration.ofSeconds(2))) {
      assertThat(Client.ask(service.address(), "POST /sample?n=50000", "").error())
          .startsWith("504 the answer took over 2 s");
      assertThat(Client.ask(service.address(), "POST /score", "[]").ok().get("rows")).isEmpty();
    }
  }

  private Service start(Duration patience) {
    FittedModel model =
        neboa
            .fit(
                "rbm",
                FitOptions.of(Settings.of("epochs", 1).with("hidden", 2)).withoutPercentiles(),
                BitTables.chain(50, 3, 0.9, 1))
            .with(Settings.of("chains", 2).with("burn-in", 1_000_000).with("thinning", 1_000_000));
    Limits limits = new Limits(2000, 50_000, 1, 4, patience);
    return new Service(model, new Access("127.0.0.1", Optional.empty()), 0, limits, notes);
  }
}
