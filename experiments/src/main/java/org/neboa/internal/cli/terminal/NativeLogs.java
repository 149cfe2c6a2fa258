package org.neboa.internal.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Constructor;

/**
 * The Java half of the {@code neboa} script, which opens two JDK packages so that standard error
 * can be kept for neboa's own messages. In a JVM started any other way, these methods do nothing.
 */
public final class NativeLogs {
  private NativeLogs() {}

  /** With {@code --add-modules} the JVM would print a warning, which cannot be turned off. */
  public static void loadVectorApi() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, "jdk.incubator.vector");
    } catch (ReflectiveOperationException unavailable) {
      // If the kernels miss the module, they say how to turn it on.
    }
  }

  /**
   * Part of TensorFlow's log obeys no setting. Closing descriptor 2 points it at the null device.
   */
  public static void silenceNativeLibraries() {
    Integer copy = Integer.getInteger("neboa.stderr");
    if (copy == null) {
      return;
    }
    try {
      Constructor<FileDescriptor> descriptor =
          FileDescriptor.class.getDeclaredConstructor(int.class);
      descriptor.setAccessible(true);
      System.setErr(
          new PrintStream(new FileOutputStream(descriptor.newInstance(copy)), true, UTF_8));
      new FileOutputStream(FileDescriptor.err).close();
    } catch (ReflectiveOperationException | IOException unavailable) {
      // The chatter then stays, which does no harm.
    }
  }
}
