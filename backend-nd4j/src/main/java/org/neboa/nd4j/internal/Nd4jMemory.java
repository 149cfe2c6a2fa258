package org.neboa.nd4j.internal;

import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.Workers;

/** State in buffers. Each thread that runs a program gets an {@link Executable} to itself. */
final class Nd4jMemory implements Backend.Memory {
  /** A program's copies share this much of the heap. Threads that find no room take turns. */
  private static final double SHARE_FOR_COPIES = 0.05;

  private final Named<Shape> shapes;
  private final Named<Buffer> state;
  private final Workers workers;
  private final Runnable beforeFusing;
  private final Queue<Executable> executables = new ConcurrentLinkedDeque<>();

  Nd4jMemory(Named<Array> initial, Workers workers, Runnable beforeFusing) {
    this.workers = workers;
    this.shapes = initial.map(Array::shape);
    this.state = initial.map(array -> Buffer.holding(array, workers));
    this.beforeFusing = beforeFusing;
  }

  @Override
  public Backend.Program compile(Graph graph) {
    if (graph.mayFuse()) {
      beforeFusing.run();
    }
    Deque<Executable> idle = new ConcurrentLinkedDeque<>(List.of(executable(graph)));
    double copies =
        SHARE_FOR_COPIES * (double) Runtime.getRuntime().maxMemory() / idle.element().bytes();
    Semaphore room = new Semaphore((int) (1 + copies));
    return inputs -> {
      room.acquireUninterruptibly();
      Executable executable = idle.poll();
      try {
        executable = executable == null ? executable(graph) : executable;
        return executable.run(inputs);
      } finally {
        if (executable != null) {
          idle.push(executable);
        }
        room.release();
      }
    };
  }

  private Executable executable(Graph graph) {
    Executable executable = new Executable(graph, state, workers);
    executables.add(executable);
    return executable;
  }

  @Override
  public Named<Array> download() {
    return state.mapNamed((name, buffer) -> buffer.toArray(shapes.get(name)));
  }

  @Override
  public void close() {
    executables.forEach(Executable::close);
    state.values().forEach(Buffer::close);
  }
}
