package org.neboa.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.Device;
import org.neboa.api.testing.BackendSuite;

class TensorFlowBackendTest extends BackendSuite {
  @Override
  protected Backend backend() {
    return new TensorFlowProvider().open(Device.CPU, note -> {});
  }

  @Test
  void autoSaysWhatItChoseAndTheGpuIsNeverFaked() {
    List<String> notes = new ArrayList<>();
    Device chosen = new TensorFlowProvider().open(Device.AUTO, notes::add).device();

    assertThat(chosen).isEqualTo(Gpus.isAnyVisible() ? Device.GPU : Device.CPU);
    assertThat(notes)
        .singleElement()
        .asString()
        .startsWith("TensorFlow runs on the " + chosen.name());
    if (chosen == Device.CPU) {
      assertThatThrownBy(() -> new TensorFlowProvider().open(Device.GPU, notes::add))
          .isInstanceOf(BackendProvider.UnavailableException.class)
          .hasMessageMatching("no usable GPU: .*(linux-x86_64-gpu|NVIDIA driver).*");
    }
  }
}
