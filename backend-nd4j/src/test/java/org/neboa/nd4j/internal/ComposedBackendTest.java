package org.neboa.nd4j.internal;

import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.BackendSuite;

/** Every primitive on ND4J itself. */
class ComposedBackendTest extends BackendSuite {
  @Override
  protected Backend backend() {
    return new Nd4jProvider().open(Device.CPU, note -> {});
  }

  @Override
  protected Engine.Kernels kernels() {
    return Engine.Kernels.COMPOSED;
  }
}
