package org.neboa.internal.config;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.neboa.api.tensor.Engine;

/** Opens the engine at its first use, so that bad input is refused before natives load. */
public final class LazyEngine implements Supplier<Engine> {
  private final Supplier<Engine> open;
  private @Nullable Engine engine;
  private boolean closed;

  public LazyEngine(Supplier<Engine> open) {
    this.open = open;
  }

  @Override
  public synchronized Engine get() {
    if (closed) {
      throw new IllegalStateException("this Neboa is closed");
    }
    if (engine == null) {
      engine = open.get();
    }
    return engine;
  }

  public synchronized void close() {
    closed = true;
    if (engine != null) {
      engine.close();
    }
  }
}
