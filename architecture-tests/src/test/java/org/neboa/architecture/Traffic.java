package org.neboa.architecture;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.verification.ForwardingBackend;

/** A backend that counts what crosses into and out of another. */
final class Traffic implements ForwardingBackend {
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
  public Backend backend() {
    return inner;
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
