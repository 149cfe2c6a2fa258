package org.neboa.nd4j.internal;

import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.kernels.Workers;

/** State in buffers, and for each program a pool of frames, one to a running thread. */
final class Nd4jMemory implements Backend.Memory {
  private final Named<Shape> shapes;
  private final Named<Buffer> state;
  private final KernelBinder kernels;
  private final Workers workers;
  private final Queue<Frame> frames = new ConcurrentLinkedDeque<>();

  Nd4jMemory(Named<Array> initial, KernelBinder kernels, Workers workers) {
    this.workers = workers;
    this.shapes = initial.map(Array::shape);
    this.state = initial.map(Buffer::holding);
    this.kernels = kernels;
  }

  @Override
  public Backend.Program compile(Graph graph) {
    Deque<Frame> idle = new ConcurrentLinkedDeque<>();
    return inputs -> {
      Frame frame = idle.poll();
      if (frame == null) {
        frame = new Frame(graph, state, kernels, workers);
        frames.add(frame);
      }
      try {
        return frame.run(inputs);
      } finally {
        idle.push(frame);
      }
    };
  }

  @Override
  public Named<Array> download() {
    return state.mapNamed((name, buffer) -> buffer.toArray(shapes.get(name)));
  }

  @Override
  public void close() {
    frames.forEach(Frame::close);
    state.values().forEach(Buffer::close);
  }
}
