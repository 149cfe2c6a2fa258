package org.neboa.internal.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.neboa.Configuration;
import org.neboa.api.InputException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.internal.config.Backends;

/**
 * A backend with or without its kernels. It counts its runs, to tell which results it had no part
 * in.
 */
public final class BackendUnderTest {
  private final Backend backend;
  private final Engine.Kernels kernels;
  private final AtomicLong runs = new AtomicLong();

  public BackendUnderTest(Backend backend, Engine.Kernels kernels) {
    this.backend = backend;
    this.kernels = kernels;
  }

  /** Every installed backend, and again without its kernels if it has any. */
  public static List<BackendUnderTest> installed(
      Configuration configuration, Consumer<String> notes) {
    List<BackendUnderTest> all = new ArrayList<>();
    for (String name : Backends.names()) {
      try {
        Backend backend =
            Backends.choose(Optional.of(name), Optional.empty())
                .open(
                    Backends.deviceFor(name, configuration.device()),
                    configuration.threads(),
                    notes);
        all.add(new BackendUnderTest(backend, Engine.Kernels.FUSED));
        if (!backend.kernels().isEmpty()) {
          all.add(new BackendUnderTest(backend, Engine.Kernels.COMPOSED));
        }
      } catch (BackendProvider.UnavailableException missing) {
        throw new InputException(String.valueOf(missing.getMessage()), missing);
      }
    }
    return all;
  }

  public String name() {
    return backend.name()
        + (backend.device() == Device.GPU ? "/gpu" : "")
        + (kernels == Engine.Kernels.COMPOSED ? "/composed" : "");
  }

  long runs() {
    return runs.get();
  }

  public Engine open(DType precision) {
    return new Engine(new Counting(), kernels, precision);
  }

  private final class Counting implements Backend {
    @Override
    public String name() {
      return backend.name();
    }

    @Override
    public String version() {
      return backend.version();
    }

    @Override
    public Device device() {
      return backend.device();
    }

    @Override
    public Set<Kernel> kernels() {
      return backend.kernels();
    }

    @Override
    public Memory upload(Named<Array> state) {
      Memory memory = backend.upload(state);
      return new Memory() {
        @Override
        public Program compile(Graph graph) {
          Program program = memory.compile(graph);
          return inputs -> {
            runs.incrementAndGet();
            return program.run(inputs);
          };
        }

        @Override
        public Named<Array> download() {
          return memory.download();
        }

        @Override
        public void close() {
          memory.close();
        }
      };
    }
  }
}
