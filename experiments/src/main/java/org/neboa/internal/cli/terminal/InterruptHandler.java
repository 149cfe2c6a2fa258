package org.neboa.internal.cli.terminal;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicReference;

/** Takes the first Ctrl-C as a request to stop, and leaves the second to end the process. */
public final class InterruptHandler implements AutoCloseable {
  private final AtomicReference<Runnable> restore = new AtomicReference<>(() -> {});

  /**
   * Java's only way to signals is an unsupported class, which is reached by name because the
   * compiler warns of it.
   */
  public InterruptHandler(Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Method handle = signal.getMethod("handle", signal, handler);
      Object interrupt = signal.getConstructor(String.class).newInstance("INT");
      Object before =
          handle.invoke(
              null,
              interrupt,
              Proxy.newProxyInstance(
                  InterruptHandler.class.getClassLoader(),
                  new Class<?>[] {handler},
                  (proxy, method, arguments) -> {
                    close();
                    action.run();
                    return null;
                  }));
      restore.set(
          () -> {
            try {
              handle.invoke(null, interrupt, before);
            } catch (ReflectiveOperationException impossible) {
              throw new LinkageError("Ctrl-C could be taken, but not given back", impossible);
            }
          });
    } catch (ReflectiveOperationException unavailable) {
      // Ctrl-C then ends the process at once, and the checkpoint stays.
    }
  }

  @Override
  public void close() {
    restore.getAndSet(() -> {}).run();
  }
}
