package org.neboa.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Shape;
import org.neboa.api.testing.BackendSuite;
import org.tensorflow.Output;
import org.tensorflow.proto.NodeDef;

class TensorFlowBackendTest extends BackendSuite {
  @Override
  protected Backend backend() {
    return new TensorFlowProvider().open(Device.CPU, note -> {});
  }

  @Test
  void autoSaysWhatItChoseAndTheGpuIsNeverFaked() {
    List<String> notes = new ArrayList<>();
    Device chosen = new TensorFlowProvider().open(Device.AUTO, notes::add).device();

    assertThat(chosen)
        .isEqualTo(
            Gpus.isAnyVisible(1) && Gpus.probe(Device.GPU, 1).isEmpty() ? Device.GPU : Device.CPU);
    assertThat(notes)
        .singleElement()
        .asString()
        .startsWith("TensorFlow runs on the " + chosen.name());
    if (chosen == Device.CPU) {
      assertThatThrownBy(() -> new TensorFlowProvider().open(Device.GPU, notes::add))
          .isInstanceOf(BackendProvider.UnavailableException.class)
          .hasMessageMatching("no usable GPU: .*(linux-x86_64-gpu|NVIDIA driver|libdevice).*");
    }
  }

  @Test
  void theProbeReportsADeviceThatCannotRunAKernel() {
    assertThat(Gpus.probe(Device.CPU, 1)).isEmpty();
    if (!Gpus.isAnyVisible(1)) {
      assertThat(Gpus.probe(Device.GPU, 1)).get().asString().startsWith("a test operation failed");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"JIT compilation failed.\n\t [[{{node Exp_1}}]]", "libdevice not found at ./"})
  void aFailedCompilationNamesLibdeviceAndTheRemedy(String error) {
    assertThat(Gpus.explain(error)).contains("libdevice.10.bc", "--xla_gpu_cuda_data_dir");
  }

  @Test
  void aGpuDrawsItsOwnUniformsFromASeedComputedOnTheHost() {
    try (org.tensorflow.Graph graph = new org.tensorflow.Graph()) {
      Nodes nodes = new Nodes(graph, Device.GPU);
      Graph.Value seed = new Graph.Value(0, DType.INT64, Shape.of(2));
      Graph.Value result = new Graph.Value(1, DType.FLOAT32, Shape.of(5));
      Output<?> input = nodes.placeholder(seed.type(), seed.shape());
      new Primitives(nodes)
          .build(new Graph.Apply(Op.UNIFORM, List.of(seed), List.of(3), result), List.of(input));
      List<NodeDef> all = graph.toGraphDef().getNodeList();
      NodeDef draw =
          all.stream()
              .filter(node -> node.getOp().equals("StatelessRandomUniform"))
              .findAny()
              .orElseThrow();
      assertThat(draw.getDevice()).isEqualTo("/device:GPU:0");
      assertThat(all)
          .filteredOn(node -> node.getName().equals(draw.getInput(1)))
          .extracting(NodeDef::getDevice)
          .containsExactly("/device:CPU:0");
    }
  }
}
