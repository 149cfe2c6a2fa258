package org.neboa.domain.internal.verification;

import java.util.Set;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Kernel;

/**
 * Watches another backend's uploads. It describes itself as the other does, since that decides
 * which programs a model runs. Its jobs run in turn.
 */
public interface ForwardingBackend extends Backend {
  Backend backend();

  @Override
  default String name() {
    return backend().name();
  }

  @Override
  default String version() {
    return backend().version();
  }

  @Override
  default Device device() {
    return backend().device();
  }

  @Override
  default Set<Kernel> kernels() {
    return backend().kernels();
  }

  @Override
  default boolean hasOwnMemory() {
    return backend().hasOwnMemory();
  }

  @Override
  default int batchRows() {
    return backend().batchRows();
  }
}
