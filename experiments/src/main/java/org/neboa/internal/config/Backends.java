package org.neboa.internal.config;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.Device;

/** The backends on the class path. Only {@link #open} loads a native library. */
public final class Backends {
  private static final String PREFERRED = "nd4j";

  private Backends() {}

  public static List<String> names() {
    return installed().stream().map(BackendProvider::name).toList();
  }

  /** The provider of this name, or else the first that can serve the device. */
  public static BackendProvider choose(Optional<String> name, Optional<Device> device) {
    boolean gpu = device.equals(Optional.of(Device.GPU));
    for (BackendProvider provider : installed()) {
      boolean serves = !gpu || provider.supportsGpu();
      if (name.map(provider.name()::equals).orElse(serves)) {
        if (!serves) {
          throw new InputException(
              "the backend %s cannot use a GPU; choose the backend tensorflow, or another device"
                  .formatted(provider.name()));
        }
        return provider;
      }
    }
    throw new InputException(
        gpu
            ? "no backend for a GPU is installed; add the dependency neboa-backend-tensorflow"
            : "no backend is installed; add the dependency neboa-backend-nd4j");
  }

  /**
   * The device for one of several backends: the one asked for if it supports a GPU, else the CPU.
   */
  public static Device deviceFor(String name, Optional<Device> asked) {
    return choose(Optional.of(name), Optional.empty()).supportsGpu()
        ? asked.orElse(Device.AUTO)
        : Device.CPU;
  }

  /** Loads the backend's native libraries. */
  public static Backend open(
      BackendProvider provider, Optional<Device> asked, int threads, Progress progress) {
    Device device = asked.orElse(provider.supportsGpu() ? Device.AUTO : Device.CPU);
    try {
      return provider.open(device, threads, progress::note);
    } catch (BackendProvider.UnavailableException missing) {
      String reason = String.valueOf(missing.getMessage());
      throw device == Device.GPU
          ? new InputException(reason + "; use the device cpu or auto", missing)
          : new NeboaException(reason, missing);
    }
  }

  private static List<BackendProvider> installed() {
    return ServiceLoader.load(BackendProvider.class).stream()
        .map(ServiceLoader.Provider::get)
        .sorted(
            Comparator.comparing((BackendProvider provider) -> !provider.name().equals(PREFERRED))
                .thenComparing(BackendProvider::name))
        .toList();
  }
}
