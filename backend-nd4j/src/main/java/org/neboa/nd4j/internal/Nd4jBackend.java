package org.neboa.nd4j.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.nd4j.linalg.factory.Nd4j;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.cpu.CpuCompiler;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.Workers;

/** The default backend. Opening it loads no native code. */
final class Nd4jBackend implements Backend {
  /** A program's copies share this much of the heap. Threads that find no room take turns. */
  private static final double SHARE_FOR_COPIES = 0.05;

  private final Workers workers;
  private final Consumer<String> notes;
  private final AtomicBoolean warned = new AtomicBoolean();

  Nd4jBackend(int threads, Consumer<String> notes) {
    this.workers = new Workers(threads);
    this.notes = notes;
  }

  @Override
  public String name() {
    return Nd4jProvider.NAME;
  }

  @Override
  public String version() {
    Properties artifact = new Properties();
    try (InputStream in =
        Nd4j.class.getResourceAsStream("/META-INF/maven/org.nd4j/nd4j-api/pom.properties")) {
      if (in != null) {
        artifact.load(in);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return "ND4J " + artifact.getProperty("version", "of unknown version");
  }

  @Override
  public Device device() {
    return Device.CPU;
  }

  @Override
  public Set<Kernel> kernels() {
    return CpuCompiler.kernels();
  }

  @Override
  public <T> Stream<T> sideBySide(int count, IntFunction<T> job) {
    return workers.map(count, job);
  }

  @Override
  public Memory upload(Named<Array> state) {
    return new Buffers(state);
  }

  /** State in buffers. Each thread that runs a program gets an {@link Executable} to itself. */
  private final class Buffers implements Memory {
    private final Named<Shape> shapes;
    private final Named<Buffer> state;
    private final Queue<Executable> executables = new ConcurrentLinkedDeque<>();

    Buffers(Named<Array> initial) {
      this.shapes = initial.map(Array::shape);
      this.state = initial.map(array -> Buffer.holding(array, workers));
    }

    @Override
    public Program compile(Graph graph) {
      if (graph.mayFuse() && !warned.getAndSet(true)) {
        Simd.whyUnavailable()
            .ifPresent(why -> notes.accept("The kernels run slowly because " + why + "."));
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
}
