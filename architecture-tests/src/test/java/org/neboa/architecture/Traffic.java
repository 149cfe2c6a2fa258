package org.neboa.architecture;

import java.util.Set;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;

/** A backend that counts what crosses into and out of another. */
final class Traffic implements Backend {
  private final Backend inner;
  long bytes;
  long calls;

  Traffic(Backend inner) {
    this.inner = inner;
  }

  static long bytesOf(Named<Array> arrays) {
    return arrays.values().stream()
        .mapToLong(x -> (long) x.shape().size() * x.type().bytes())
        .sum();
  }

  @Override
  public String name() {
    return inner.name();
  }

  @Override
  public String version() {
    return inner.version();
  }

  @Override
  public Device device() {
    return inner.device();
  }

  @Override
  public Set<Kernel> kernels() {
    return inner.kernels();
  }

  @Override
  public boolean hasOwnMemory() {
    return inner.hasOwnMemory();
  }

  @Override
  public int batchRows() {
    return inner.batchRows();
  }

  @Override
  public Memory upload(Named<Array> state) {
    Memory memory = inner.upload(counted(state));
    return new Memory() {
      @Override
      public Program compile(Graph graph) {
        Program program = memory.compile(graph);
        return inputs -> {
          calls++;
          return counted(program.run(counted(inputs)));
        };
      }

      @Override
      public Named<Array> download() {
        return counted(memory.download());
      }

      @Override
      public void close() {
        memory.close();
      }
    };
  }

  private Named<Array> counted(Named<Array> arrays) {
    bytes += bytesOf(arrays);
    return arrays;
  }
}
