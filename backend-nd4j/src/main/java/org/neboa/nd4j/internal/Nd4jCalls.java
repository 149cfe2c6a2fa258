package org.neboa.nd4j.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOpsHolder;
import org.neboa.nd4j.internal.cpu.matmul.BlasMatmul;
import org.neboa.nd4j.internal.plan.Buffer;

/** Loads ND4J, prepares its operations, and owns the arrays that they work on. */
final class Nd4jCalls {
  private final Map<List<Object>, INDArray> scratch = new HashMap<>();
  private final Map<Buffer, INDArray> wrapped = new HashMap<>();

  Nd4jCalls() {
    // Idle OpenMP and OpenBLAS threads spin and take the cores from each other: a product followed
    // by a sum ran 12 times slower. So each library gets one thread, and Workers splits the work.
    try {
      Nd4j.getEnvironment().setMaxThreads(1);
      Nd4j.getEnvironment().setMaxMasterThreads(1);
      NativeOpsHolder.getInstance().getDeviceNativeOps().setOmpNumThreads(1);
      openblas_nolapack.blas_set_num_threads(1);
    } catch (LinkageError failure) {
      throw BlasMatmul.notLoaded("ND4J", failure);
    }
  }

  /** A buffer's native memory as a vector. The buffer still owns the memory. */
  INDArray vector(Buffer buffer) {
    return wrapped.computeIfAbsent(buffer, Nd4jCalls::wrap);
  }

  private static INDArray wrap(Buffer buffer) {
    DataType type =
        switch (buffer.type()) {
          case FLOAT32 -> DataType.FLOAT;
          case FLOAT64 -> DataType.DOUBLE;
          case INT64 -> DataType.INT64;
        };
    long size = buffer.size();
    PagedPointer memory = new PagedPointer(buffer.address(0), size);
    return Nd4j.create(Nd4j.createBuffer(memory, size, type), new long[] {size});
  }

  Runnable custom(String name, INDArray result, INDArray... operands) {
    return custom(name, new long[0], result, operands);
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

  /** A temporary array. Arrays that one instruction uses together must take different slots. */
  INDArray scratch(int slot, DataType type, long... extents) {
    long size = Arrays.stream(extents).reduce(1, (a, b) -> a * b);
    List<Object> key = List.of(slot, type, size);
    INDArray flat = scratch.computeIfAbsent(key, k -> Nd4j.createUninitializedDetached(type, size));
    return flat.reshape('c', extents);
  }

  void close() {
    scratch.values().forEach(INDArray::close);
  }
}
