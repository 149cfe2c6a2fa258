package org.neboa.nd4j.internal;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.neboa.api.tensor.Graph;
import org.neboa.nd4j.internal.kernels.FusedKernel;
import org.neboa.nd4j.internal.kernels.Loops;
import org.neboa.nd4j.internal.kernels.Workers;

/** Binds a kernel to buffers, on the fastest loops that this JVM has for its type. */
final class KernelBinder {
  private final Consumer<String> notes;
  private final AtomicBoolean advised = new AtomicBoolean();

  private final Workers workers;

  KernelBinder(Workers workers, Consumer<String> notes) {
    this.workers = workers;
    this.notes = notes;
  }

  Runnable bind(Graph.Call call, BufferPlan plan) {
    List<Buffer> operands = call.operands().stream().map(plan::of).toList();
    List<Buffer> results = call.results().stream().map(plan::of).toList();
    if (results.get(0).type() == FLOAT64) {
      return direct(
          FusedKernel.of(call, Loops.plain(), workers), double[].class, operands, results);
    }
    return Loops.vectorised()
        .map(
            loops -> direct(FusedKernel.of(call, loops, workers), float[].class, operands, results))
        .orElseGet(() -> widened(FusedKernel.of(call, Loops.plain(), workers), operands, results));
  }

  private static <A> Runnable direct(
      FusedKernel<A> kernel, Class<A> array, List<Buffer> operands, List<Buffer> results) {
    return () ->
        kernel.run(
            operands.stream().map(buffer -> array.cast(buffer.readHeap())).toList(),
            results.stream().map(buffer -> array.cast(buffer.writeHeap())).toList());
  }

  /** Without the Vector API, float32 borrows the float64 loops. */
  private Runnable widened(
      FusedKernel<double[]> kernel, List<Buffer> operands, List<Buffer> results) {
    if (!Loops.vectorApiIsOn() && advised.compareAndSet(false, true)) {
      notes.accept(
          "The Vector API is off, so the kernels run slowly; start java with --add-modules jdk.incubator.vector.");
    }
    List<double[]> wideOperands =
        operands.stream().map(buffer -> new double[buffer.size()]).toList();
    List<double[]> wideResults = results.stream().map(buffer -> new double[buffer.size()]).toList();
    return () -> {
      for (int i = 0; i < operands.size(); i++) {
        float[] narrow = (float[]) operands.get(i).readHeap();
        Arrays.setAll(wideOperands.get(i), at -> narrow[at]);
      }
      kernel.run(wideOperands, wideResults);
      for (int i = 0; i < results.size(); i++) {
        float[] narrow = (float[]) results.get(i).writeHeap();
        double[] wide = wideResults.get(i);
        for (int at = 0; at < narrow.length; at++) {
          narrow[at] = (float) wide[at];
        }
      }
    };
  }
}
