package org.neboa.api.tensor;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** State held by a backend, and the programs compiled against it. Its one owner closes it. */
public final class Session implements AutoCloseable {
  private record Key(Step step, Named<Tracer.Signature> inputs) {}

  private final Engine engine;
  private final Backend.Memory memory;
  private final Named<Tracer.Signature> state;
  private final boolean readOnly;
  private final Map<Key, Backend.Program> programs = new ConcurrentHashMap<>();
  private volatile boolean closed;

  Session(Engine engine, Named<Array> state, boolean readOnly) {
    this.engine = engine;
    this.memory = engine.backend().upload(state);
    this.state = state.map(Tracer.Signature::of);
    this.readOnly = readOnly;
  }

  /** Runs a step, compiling it the first time it meets these input shapes. */
  public Named<Array> run(Step step, Named<Array> inputs) {
    requireOpen();
    engine.checkCancelled();
    Key key = new Key(step, inputs.map(Tracer.Signature::of));
    return programs.computeIfAbsent(key, this::compile).run(inputs);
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
    Inspection inspection = new Inspection(key.step(), engine.checksNaN);
    Graph graph = Tracer.trace(inspection, state, key.inputs(), engine.offered());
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
