package org.neboa.architecture;

import java.util.Optional;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.internal.config.Backends;

/** Every way of computing that the project has. */
enum Engines {
  ND4J_FUSED("nd4j", Engine.Kernels.FUSED),
  ND4J_COMPOSED("nd4j", Engine.Kernels.COMPOSED),
  TENSORFLOW("tensorflow", Engine.Kernels.FUSED);

  private final String backend;
  private final Engine.Kernels kernels;

  Engines(String backend, Engine.Kernels kernels) {
    this.backend = backend;
    this.kernels = kernels;
  }

  Engine open(DType precision) {
    return new Engine(
        Backends.choose(Optional.of(backend), Optional.empty()).open(Device.CPU, note -> {}),
        kernels,
        precision);
  }
}
