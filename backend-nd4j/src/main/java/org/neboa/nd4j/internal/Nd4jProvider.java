package org.neboa.nd4j.internal;

import java.util.function.Consumer;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.Device;

/** Registers the ND4J backend without loading it. */
public final class Nd4jProvider implements BackendProvider {
  static final String NAME = "nd4j";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean supportsGpu() {
    return false;
  }

  @Override
  public Backend open(Device device, int threads, Consumer<String> notes) {
    if (device == Device.GPU) {
      throw new UnavailableException("the nd4j backend runs on the CPU only");
    }
    if (device == Device.AUTO) {
      notes.accept("ND4J runs on the CPU; only the tensorflow backend can use a GPU.");
    }
    return new Nd4jBackend(threads, notes);
  }
}
