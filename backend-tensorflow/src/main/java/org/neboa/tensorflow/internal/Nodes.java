package org.neboa.tensorflow.internal;

import java.util.Arrays;
import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Shape;
import org.tensorflow.Operation;
import org.tensorflow.OperationBuilder;
import org.tensorflow.Output;
import org.tensorflow.Tensor;
import org.tensorflow.proto.DataType;
import org.tensorflow.types.TInt32;

/**
 * Adds nodes to a TensorFlow graph, each pinned to one device. With soft placement off, a node that
 * the device cannot run is an error rather than a silent trip to the CPU.
 */
final class Nodes {
  /** A resource variable. */
  record Variable(Output<?> handle, DataType type) {}

  private final org.tensorflow.Graph graph;
  private final String device;
  private int count;

  Nodes(org.tensorflow.Graph graph, Device device) {
    this.graph = graph;
    this.device = "/device:" + device.name() + ":0";
  }

  OperationBuilder start(String operation, Output<?>... inputs) {
    OperationBuilder builder =
        graph.opBuilder(operation, operation + "_" + count++, graph.baseScope()).setDevice(device);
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
    return finish(
        start("Placeholder")
            .setAttr("dtype", Transfers.dataType(type))
            .setAttr("shape", Transfers.shape(shape)));
  }

  Output<?> constant(Array array) {
    return constant(Transfers.toTensor(array));
  }

  /** An axis or a length. */
  Output<?> integer(int value) {
    return constant(TInt32.scalarOf(value));
  }

  /** A shape or a list of axes. */
  Output<?> integers(int... values) {
    return constant(
        values.length == 0
            ? TInt32.tensorOf(org.tensorflow.ndarray.Shape.of(0))
            : TInt32.vectorOf(values));
  }

  Variable variable(DType type, Shape shape) {
    DataType element = Transfers.dataType(type);
    OperationBuilder handle =
        start("VarHandleOp")
            .setAttr("dtype", element)
            .setAttr("shape", Transfers.shape(shape))
            .setAttr("shared_name", "state_" + count);
    return new Variable(finish(handle), element);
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
