package org.neboa.nd4j.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.factory.Nd4j;

/** Prepares ND4J operations once, and owns the scratch arrays that they need. */
final class NativeCalls {
  private static final long[] NO_INTEGERS = {};

  private final Map<List<Object>, INDArray> scratch = new HashMap<>();

  Runnable custom(String name, INDArray result, INDArray... operands) {
    return custom(name, NO_INTEGERS, result, operands);
  }

  Runnable custom(String name, long[] integers, INDArray result, INDArray... operands) {
    CustomOp op = DynamicCustomOp.builder(name).addInputs(operands).addOutputs(result).build();
    OpContext context = Nd4j.getExecutioner().buildContext();
    context.setInputArrays(operands);
    context.setOutputArrays(result);
    context.setIArguments(integers);
    // Shapes were checked when the step was traced.
    context.shapeFunctionOverride(true);
    return () -> Nd4j.getExecutioner().exec(op, context);
  }

  /**
   * An array that holds nothing between instructions. Arrays in use at once take different slots.
   */
  INDArray scratch(int slot, DataType type, long... extents) {
    long size = Arrays.stream(extents).reduce(1, (a, b) -> a * b);
    return scratch
        .computeIfAbsent(
            List.of(slot, type, size), key -> Nd4j.createUninitializedDetached(type, size))
        .reshape('c', extents);
  }

  static Runnable inTurn(Runnable... steps) {
    return () -> {
      for (Runnable step : steps) {
        step.run();
      }
    };
  }

  void close() {
    scratch.values().forEach(INDArray::close);
  }
}
