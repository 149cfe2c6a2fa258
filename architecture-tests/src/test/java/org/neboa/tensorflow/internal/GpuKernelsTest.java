package org.neboa.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.neboa.api.BitProbabilities;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Named;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.PrimitiveCases;
import org.neboa.domain.internal.families.nade.Nade;
import org.neboa.domain.internal.verification.ForwardingBackend;
import org.neboa.domain.testing.BitTables;
import org.neboa.internal.config.Families;
import org.tensorflow.TensorFlow;
import org.tensorflow.proto.AttrValue;
import org.tensorflow.proto.DataType;
import org.tensorflow.proto.KernelDef;
import org.tensorflow.proto.NodeDef;
import org.tensorflow.proto.OpDef;

/** Runs only under the Maven profile {@code gpu}. It needs the GPU natives, but no GPU. */
@Tag("gpu-natives")
class GpuKernelsTest {
  private final List<NodeDef> nodes = new ArrayList<>();

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void everyNodeOfEveryGraphHasAGpuKernel(DType type) {
    try (Engine engine = new Engine(recording(), Engine.Kernels.FUSED, type)) {
      Table rows = BitTables.chain(20, 20, 0.8, 1);
      for (Settings settings :
          List.of(
              Settings.of("activation", "relu").with("optimiser", "sgd"),
              Settings.of("tied", true))) {
        Model model =
            new Nade().estimator(settings.with("epochs", 1)).fit(rows, new FitContext(engine, 0));
        model.score(rows, engine);
        ((BitProbabilities) model).probabilities(model.sample(3, 0, engine), engine);
      }
      for (Family family : Families.installed().all()) {
        Model model =
            family
                .estimator(
                    family.settings().stream().anyMatch(setting -> setting.name().equals("epochs"))
                        ? Settings.of("epochs", 1)
                        : Settings.defaults())
                .fit(rows.selectColumns(0, 1, 2), new FitContext(engine, 0));
        model.score(model.sample(3, 0, engine), engine);
      }
      // Any family is made of these primitives.
      PrimitiveCases.all().stream()
          .filter(PrimitiveCases.Case::isSmall)
          .forEach(
              example ->
                  engine.run(Named.none(), example.step(), Numbers.in(type, example.operands())));
    }

    assertThat(nodes)
        .extracting(NodeDef::getOp)
        .contains(
            "AssignVariableOp", "BatchMatMulV2", "StatelessRandomUniform", "UnsortedSegmentSum");
    Map<String, List<KernelDef>> kernels = new HashMap<>();
    assertThat(
            nodes.stream()
                .filter(
                    node ->
                        !runsOnGpu(node, kernels.computeIfAbsent(node.getOp(), Gpus::kernelsOf)))
                .map(node -> node.getOp() + node.getAttrMap())
                .distinct())
        .isEmpty();
    // Any other computed input in host memory would be copied back from the GPU at each run.
    assertThat(computedHostInputs(kernels))
        .containsOnly(
            "StatelessRandomUniform.seed", "AssignVariableOp.resource", "ReadVariableOp.resource");
  }

  /** The inputs, other than constants, that a GPU kernel reads from host memory. */
  private Set<String> computedHostInputs(Map<String, List<KernelDef>> kernels) {
    Map<String, OpDef> operations = new HashMap<>();
    TensorFlow.registeredOpList().getOpList().forEach(op -> operations.put(op.getName(), op));
    Set<String> found = new HashSet<>();
    for (NodeDef node : nodes) {
      List<OpDef.ArgDef> arguments = operations.get(node.getOp()).getInputArgList();
      List<String> inputs =
          node.getInputList().stream().filter(input -> !input.startsWith("^")).toList();
      for (int i = 0; i < inputs.size(); i++) {
        // ConcatV2's first argument is a list of inputs.
        String name = arguments.get(Math.max(0, i + arguments.size() - inputs.size())).getName();
        if (!inputs.get(i).startsWith("Const_")
            && kernels.get(node.getOp()).stream()
                .anyMatch(
                    kernel ->
                        kernel.getHostMemoryArgList().contains(name)
                            && runsOnGpu(node, List.of(kernel)))) {
          found.add(node.getOp() + "." + name);
        }
      }
    }
    return found;
  }

  @Test
  void theCheckRejectsWhatOnlyTheCpuCanRun() {
    NodeDef join = NodeDef.newBuilder().setOp("StringJoin").build();
    NodeDef integerProduct =
        NodeDef.newBuilder()
            .setOp("MatMul")
            .putAttr("T", AttrValue.newBuilder().setType(DataType.DT_INT16).build())
            .build();
    assertThat(Stream.of(join, integerProduct))
        .allMatch(node -> !Gpus.kernelsOf(node.getOp()).isEmpty())
        .noneMatch(node -> runsOnGpu(node, Gpus.kernelsOf(node.getOp())));
  }

  /** A kernel for the device DEFAULT serves every device that has none of its own. */
  private static boolean runsOnGpu(NodeDef node, List<KernelDef> kernels) {
    return kernels.stream()
        .filter(
            kernel ->
                Set.of("GPU", "DEFAULT").contains(kernel.getDeviceType())
                    && kernel.getLabel().isEmpty())
        .anyMatch(
            kernel ->
                kernel.getConstraintList().stream()
                    .allMatch(
                        limit ->
                            limit
                                .getAllowedValues()
                                .getList()
                                .getTypeList()
                                .contains(node.getAttrOrThrow(limit.getName()).getType())));
  }

  private Backend recording() {
    TensorFlowBackend backend = new TensorFlowBackend(Device.CPU, 1);
    return new ForwardingBackend() {
      @Override
      public Backend backend() {
        return backend;
      }

      @Override
      public Memory upload(Named<Array> state) {
        TensorFlowMemory memory = backend.upload(state);
        return new Memory() {
          @Override
          public Program compile(Graph graph) {
            return memory.compile(graph);
          }

          @Override
          public Named<Array> download() {
            return memory.download();
          }

          @Override
          public void close() {
            nodes.addAll(memory.definition().getNodeList());
            memory.close();
          }
        };
      }
    };
  }
}
