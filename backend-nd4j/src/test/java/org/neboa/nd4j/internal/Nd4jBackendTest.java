package org.neboa.nd4j.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.Device;
import org.neboa.api.testing.BackendSuite;

class Nd4jBackendTest extends BackendSuite {
  @Override
  protected Backend backend() {
    return new Nd4jProvider().open(Device.CPU, note -> {});
  }

  @Test
  void namesItsLibrarysVersion() {
    assertThat(backend().version()).isEqualTo("ND4J 1.0.0-M2.1");
  }

  @Test
  void refusesTheGpu() {
    assertThatThrownBy(() -> new Nd4jProvider().open(Device.GPU, note -> {}))
        .isInstanceOf(BackendProvider.UnavailableException.class)
        .hasMessageContaining("CPU only");
  }
}
