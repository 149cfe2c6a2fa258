package org.neboa.tensorflow.internal;

import java.util.Set;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.tensorflow.TensorFlow;

/** TensorFlow on one device. */
record TensorFlowBackend(Device device, int threads) implements Backend {
  TensorFlowBackend {
    // Loads the natives, so that opening the backend is what fails without them.
    TensorFlow.version();
  }

  @Override
  public String name() {
    return TensorFlowProvider.NAME;
  }

  @Override
  public String version() {
    return "TensorFlow " + TensorFlow.version();
  }

  @Override
  public Set<Kernel> kernels() {
    return Kernels.OFFERED;
  }

  @Override
  public boolean hasOwnMemory() {
    return true;
  }

  @Override
  public int batchRows() {
    return device == Device.GPU ? 4096 : 1024;
  }

  @Override
  public TensorFlowMemory upload(Named<Array> state) {
    return new TensorFlowMemory(state, device, threads);
  }
}
