package org.neboa.tensorflow.internal;

import java.util.Set;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.tensorflow.TensorFlow;

/** TensorFlow on one device. */
final class TensorFlowBackend implements Backend {
  private final Device device;
  private final String version = "TensorFlow " + TensorFlow.version();

  private final int threads;

  TensorFlowBackend(Device device, int threads) {
    this.threads = threads;
    this.device = device;
  }

  @Override
  public String name() {
    return TensorFlowProvider.NAME;
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public Device device() {
    return device;
  }

  @Override
  public Set<Kernel> kernels() {
    return Kernels.OFFERED;
  }

  @Override
  public TensorFlowMemory upload(Named<Array> state) {
    return new TensorFlowMemory(state, device, threads);
  }
}
