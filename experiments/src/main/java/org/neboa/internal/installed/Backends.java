package org.neboa.internal.installed;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.neboa.api.InputException;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.Device;

/** The backends on the class path. Nothing here loads a native library. */
public final class Backends {
  private static final String PREFERRED = "nd4j";

  private Backends() {}

  public static List<String> names() {
    return installed().stream().map(BackendProvider::name).toList();
  }

  /** The provider of this name, or else the first that can serve the device. */
  public static BackendProvider choose(Optional<String> name, Optional<Device> device) {
    boolean gpu = device.equals(Optional.of(Device.GPU));
    BackendProvider provider =
        installed().stream()
            .filter(
                candidate ->
                    name.map(candidate.name()::equals).orElse(!gpu || candidate.supportsGpu()))
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        gpu
                            ? "no backend for a GPU is installed; add the dependency neboa-backend-tensorflow"
                            : "no backend is installed; add the dependency neboa-backend-nd4j"));
    if (gpu && !provider.supportsGpu()) {
      throw new InputException(
          "the backend "
              + provider.name()
              + " cannot use a GPU; choose the backend tensorflow, or another device");
    }
    return provider;
  }

  /**
   * Where several backends run side by side, the device asked for goes to those that have a choice.
   */
  public static Device deviceFor(String name, Optional<Device> asked) {
    return choose(Optional.of(name), Optional.empty()).supportsGpu()
        ? asked.orElse(Device.AUTO)
        : Device.CPU;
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
