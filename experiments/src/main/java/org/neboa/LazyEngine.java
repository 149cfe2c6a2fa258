package org.neboa;

import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;

/**
 * Opens the configured backend at its first use, so that bad input is refused before natives load.
 */
@Singleton
final class LazyEngine {
  private final BackendProvider provider;
  private final Configuration configuration;
  private final Progress progress;
  private @Nullable Engine engine;
  private boolean closed;

  @Inject
  LazyEngine(BackendProvider provider, Configuration configuration, Progress progress) {
    this.provider = provider;
    this.configuration = configuration;
    this.progress = progress;
  }

  synchronized Engine get() {
    if (closed) {
      throw new IllegalStateException("this Neboa is closed");
    }
    if (engine == null) {
      // These hold nothing until they run a step, so only the last needs closing.
      Engine plain =
          new Engine(
              openBackend(), configuration.kernels(), configuration.precision().orElse(null));
      engine =
          (configuration.checksNaN() ? plain.checkingNaN() : plain)
              .cancelledBy(progress::checkCancelled);
    }
    return engine;
  }

  synchronized void close() {
    closed = true;
    if (engine != null) {
      engine.close();
    }
  }

  private Backend openBackend() {
    Device device =
        configuration.device().orElse(provider.supportsGpu() ? Device.AUTO : Device.CPU);
    try {
      return provider.open(device, configuration.threads(), progress::note);
    } catch (BackendProvider.UnavailableException missing) {
      String reason = String.valueOf(missing.getMessage());
      throw device == Device.GPU
          ? new InputException(reason + "; use the device cpu or auto", missing)
          : new NeboaException(reason, missing);
    }
  }
}
