package org.neboa.internal.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;

/** The process's entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    loadVectorApi();
    System.setProperty("java.awt.headless", "true");
    // Standard output is for results alone, whatever a library may print.
    System.setOut(System.err);
    Terminal terminal =
        new Terminal(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            System.err,
            System.getenv(),
            Boolean.getBoolean("neboa.interactive"));
    System.exit(NeboaCommand.run(terminal, args));
  }

  /**
   * With {@code --add-modules} the JVM prints a warning, which cannot be turned off, ahead of every
   * command's output. So the launcher exports the JDK's own module loader to us instead.
   */
  private static void loadVectorApi() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, "jdk.incubator.vector");
    } catch (ReflectiveOperationException unavailable) {
      // Not started by the launcher. If the kernels miss the module, they say how to turn it on.
    }
  }
}
