package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Constructor;

/** Keeps native libraries' log lines off standard error, since TensorFlow's obey no setting. */
final class NativeLogs {
  private NativeLogs() {}

  /**
   * Moves {@code System.err} to the copy of descriptor 2 that the {@code neboa} script made, and
   * closes the original, which points it at the null device. Without the script, does nothing.
   */
  static void silence() {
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
      // The log lines then stay, which does no harm.
    }
  }
}
