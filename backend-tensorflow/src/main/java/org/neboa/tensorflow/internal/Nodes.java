package org.neboa.tensorflow.internal;

import static org.neboa.tensorflow.internal.Transfers.dataType;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Shape;
import org.tensorflow.DeviceSpec;
import org.tensorflow.Operation;
import org.tensorflow.OperationBuilder;
import org.tensorflow.Output;
import org.tensorflow.Tensor;
import org.tensorflow.op.Scope;
import org.tensorflow.proto.DataType;
import org.tensorflow.types.TInt32;

/**
 * Adds nodes to a TensorFlow graph, each pinned to one device. Soft placement is off, so a node
 * that the device cannot run is an error instead of silently running on the CPU.
 */
final class Nodes {
  /** A resource variable. */
  record Variable(Output<?> handle, DataType type) {}

  private final org.tensorflow.Graph graph;
  private final Scope scope;
  private final AtomicInteger count;

  Nodes(org.tensorflow.Graph graph, Device device) {
    this(graph, device, new AtomicInteger());
  }

  private Nodes(org.tensorflow.Graph graph, Device device, AtomicInteger count) {
    this.graph = graph;
    // A builder's setDevice has no effect, since building overwrites it with the scope's device.
    DeviceSpec.DeviceType type = DeviceSpec.DeviceType.valueOf(device.name());
    DeviceSpec first = DeviceSpec.newBuilder().deviceType(type).deviceIndex(0).build();
    this.scope = graph.baseScope().withDevice(first);
    this.count = count;
  }

  /** Adds nodes to the same graph, but pinned to the CPU. */
  Nodes onHost() {
    return new Nodes(graph, Device.CPU, count);
  }

  OperationBuilder start(String operation, Output<?>... inputs) {
    OperationBuilder builder =
        graph.opBuilder(operation, operation + "_" + count.getAndIncrement(), scope);
    Arrays.stream(inputs).forEach(builder::addInput);
    return builder;
  }

  Output<?> apply(String operation, Output<?>... inputs) {
    return finish(start(operation, inputs));
  }

  static Output<?> finish(OperationBuilder builder) {
    return builder.build().output(0);
  }

  Output<?> placeholder(DType type, Shape shape) {
    return finish(typed("Placeholder", type, shape));
  }

  Output<?> constant(Array array) {
    return constant(Transfers.toTensor(array));
  }

  Output<?> scalar(DType type, double value) {
    return constant(Array.scalar(type, value));
  }

  Output<?> reshape(Output<?> x, Shape shape) {
    return apply("Reshape", x, integers(shape.extents()));
  }

  Output<?> concat(int axis, Output<?>... parts) {
    return parts.length == 1
        ? parts[0]
        : finish(start("ConcatV2").addInputList(parts).addInput(integer(axis)));
  }

  Output<?> cast(Output<?> x, DType type) {
    return finish(start("Cast", x).setAttr("DstT", dataType(type)));
  }

  Output<?> product(Output<?> a, boolean flipA, Output<?> b, boolean flipB) {
    return finish(
        start("MatMul", a, b).setAttr("transpose_a", flipA).setAttr("transpose_b", flipB));
  }

  /** The products of two stacks of matrices. */
  Output<?> products(Output<?> a, boolean flipA, Output<?> b, boolean flipB) {
    return finish(start("BatchMatMulV2", a, b).setAttr("adj_x", flipA).setAttr("adj_y", flipB));
  }

  /** An axis or a length. */
  Output<?> integer(int value) {
    return constant(TInt32.scalarOf(value));
  }

  /** A shape or a list of axes. */
  Output<?> integers(int... values) {
    org.tensorflow.ndarray.Shape none = org.tensorflow.ndarray.Shape.of(0);
    return constant(values.length == 0 ? TInt32.tensorOf(none) : TInt32.vectorOf(values));
  }

  Variable variable(DType type, Shape shape) {
    OperationBuilder handle =
        typed("VarHandleOp", type, shape).setAttr("shared_name", "state_" + count);
    return new Variable(finish(handle), dataType(type));
  }

  private OperationBuilder typed(String operation, DType type, Shape shape) {
    OperationBuilder node = start(operation).setAttr("dtype", dataType(type));
    return node.setAttr("shape", Transfers.shape(shape));
  }

  Output<?> read(Variable variable) {
    return finish(start("ReadVariableOp", variable.handle()).setAttr("dtype", variable.type()));
  }

  Operation assign(Variable variable, Output<?> value, List<Output<?>> after) {
    OperationBuilder assignment = start("AssignVariableOp", variable.handle(), value);
    after.forEach(read -> assignment.addControlInput(read.op()));
    return assignment.build();
  }

  private Output<?> constant(Tensor value) {
    try (value) {
      return finish(start("Const").setAttr("dtype", value.dataType()).setAttr("value", value));
    }
  }
}
