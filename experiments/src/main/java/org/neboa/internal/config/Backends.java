package org.neboa.internal.config;

import com.google.common.collect.Lists;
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
          String problem = "the backend " + provider.name() + " cannot use a GPU";
          throw new InputException(problem + "; choose the backend tensorflow, or another device");
        }
        return provider;
      }
    }
    throw new InputException(
        gpu
            ? "no backend for a GPU is installed; add the dependency neboa-backend-tensorflow"
            : "no backend is installed; add the dependency neboa-backend-nd4j");
  }

  /** For one of several backends: the device asked for if it supports a GPU, else the CPU. */
  public static Device deviceFor(String name, Optional<Device> asked) {
    boolean supportsGpu = choose(Optional.of(name), Optional.empty()).supportsGpu();
    return supportsGpu ? asked.orElse(Device.AUTO) : Device.CPU;
  }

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

  /** The preferred one first, and the others by name. */
  private static List<BackendProvider> installed() {
    List<BackendProvider> all = Lists.newArrayList(ServiceLoader.load(BackendProvider.class));
    all.sort(Comparator.comparing(own -> own.name().equals(PREFERRED) ? "" : own.name()));
    return all;
  }
}
