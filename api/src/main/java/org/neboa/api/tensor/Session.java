package org.neboa.api.tensor;

import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** State held by a backend, and the programs compiled against it. Its one owner closes it. */
public final class Session implements AutoCloseable {
  private record Key(Step step, Named<Tracer.Signature> inputs) {}

  private final Engine engine;
  private final Backend.Memory memory;
  private final Named<Tracer.Signature> state;
  private final boolean readOnly;
  private final Map<Key, Backend.Program> programs = new ConcurrentHashMap<>();

  /** The sessions that {@link #lending} has opened, and that nobody is using. */
  private final Map<Key, Deque<Session>> idle = new ConcurrentHashMap<>();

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
      idle.values().forEach(sessions -> sessions.forEach(Session::close));
      memory.close();
    }
  }

  /**
   * Lends work a session to itself, and keeps that with its programs for the next caller. A new
   * one's state is made from zeros in the shapes of a step's outputs.
   */
  <T> T lending(
      Step step,
      Named<Array> inputs,
      UnaryOperator<Named<Array>> toState,
      Function<Session, T> work) {
    Key key = new Key(step, inputs.map(Tracer.Signature::of));
    Deque<Session> alike = idle.computeIfAbsent(key, first -> new ConcurrentLinkedDeque<>());
    Session own = alike.poll();
    if (own == null) {
      Named<Graph.Value> outputs = Tracer.trace(step, state, key.inputs(), Set.of()).outputs();
      own = engine.open(toState.apply(outputs.map(x -> Array.zeros(x.type(), x.shape()))));
    }
    try {
      return work.apply(own);
    } finally {
      alike.push(own);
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
