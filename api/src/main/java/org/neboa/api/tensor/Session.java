package org.neboa.api.tensor;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** State held by a backend, and the programs compiled against it. Its one owner closes it. */
public final class Session implements AutoCloseable {
  private record Key(Step step, Named<Tracer.Signature> inputs) {}

  private final Backend.Memory memory;
  private final Named<Tracer.Signature> state;
  private final Set<Kernel> kernels;
  private final boolean readOnly;
  private final boolean checksNaN;
  private final Runnable cancellation;
  private final Map<Key, Backend.Program> programs = new ConcurrentHashMap<>();
  private volatile boolean closed;

  Session(
      Backend backend,
      Named<Array> state,
      Set<Kernel> kernels,
      boolean readOnly,
      boolean checksNaN,
      Runnable cancellation) {
    this.memory = backend.upload(state);
    this.state = state.map(Tracer.Signature::of);
    this.kernels = kernels;
    this.readOnly = readOnly;
    this.checksNaN = checksNaN;
    this.cancellation = cancellation;
  }

  /** Runs a step, compiling it the first time it meets these input shapes. */
  public Named<Array> run(Step step, Named<Array> inputs) {
    requireOpen();
    cancellation.run();
    return programs
        .computeIfAbsent(new Key(step, inputs.map(Tracer.Signature::of)), this::compile)
        .run(inputs);
  }

  /** A copy of the current state. */
  public Named<Array> state() {
    requireOpen();
    return memory.download();
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      memory.close();
    }
  }

  private synchronized Backend.Program compile(Key key) {
    Inspection inspection = new Inspection(key.step(), checksNaN);
    Graph graph = Tracer.trace(inspection, state, key.inputs(), kernels);
    if (readOnly && !graph.updates().names().isEmpty()) {
      throw new IllegalArgumentException(
          "a step on shared weights cannot update " + graph.updates().names());
    }
    return inspection.reporting(memory.compile(graph));
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the session is closed");
    }
  }
}
