package org.neboa.internal.cli;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;

/** Takes the first Ctrl-C as a request to stop, and leaves the second to end the process. */
final class InterruptHandler implements AutoCloseable {
  private final AtomicReference<Callable<?>> restore = new AtomicReference<>(() -> null);

  InterruptHandler(Runnable action) {
    this("INT", action);
  }

  /**
   * The same for any signal, such as TERM. Java's only way is {@code sun.misc.Signal}, called by
   * reflection because the compiler's warning about it cannot be suppressed.
   */
  InterruptHandler(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Method handle = signal.getMethod("handle", signal, handler);
      Object interrupt = signal.getConstructor(String.class).newInstance(name);
      InvocationHandler onSignal =
          (proxy, method, arguments) -> {
            close();
            action.run();
            return null;
          };
      Class<?>[] types = {handler};
      Object ours = Proxy.newProxyInstance(getClass().getClassLoader(), types, onSignal);
      Object before = handle.invoke(null, interrupt, ours);
      restore.set(() -> handle.invoke(null, interrupt, before));
    } catch (ReflectiveOperationException unavailable) {
      // Ctrl-C then ends the process at once, and the checkpoint stays.
    }
  }

  @Override
  public void close() {
    try {
      restore.getAndSet(() -> null).call();
    } catch (Exception impossible) {
      throw new LinkageError("the earlier handler of Ctrl-C cannot be restored", impossible);
    }
  }
}
