package org.neboa.tensorflow.internal;

import java.util.Optional;
import java.util.function.Consumer;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.Device;

/** Registers the TensorFlow backend without loading it. */
public final class TensorFlowProvider implements BackendProvider {
  static final String NAME = "tensorflow";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean supportsGpu() {
    return true;
  }

  @Override
  public Backend open(Device device, int threads, Consumer<String> notes) {
    try {
      return new TensorFlowBackend(choose(device, threads, notes), threads);
    } catch (LinkageError failure) {
      throw new UnavailableException(
          "TensorFlow's natives did not load (they need Linux with glibc 2.34, macOS 14 on Apple silicon, or Windows x86-64)",
          failure);
    }
  }

  /** TensorFlow itself would fall back to the CPU with no more than a line in its log. */
  private static Device choose(Device asked, int threads, Consumer<String> notes) {
    if (asked == Device.CPU) {
      return Device.CPU;
    }
    Optional<String> missing = Gpus.whatIsMissing(threads);
    if (asked == Device.AUTO) {
      String where = missing.map(what -> "CPU: " + what).orElse("GPU");
      notes.accept("TensorFlow runs on the " + where + ".");
    } else if (missing.isPresent()) {
      throw new UnavailableException("no usable GPU: " + missing.get());
    }
    return missing.isPresent() ? Device.CPU : Device.GPU;
  }
}
