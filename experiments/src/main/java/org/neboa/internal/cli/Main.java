package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.util.concurrent.atomic.AtomicBoolean;

/** The process's entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    silenceNativeLogs();
    System.setProperty("java.awt.headless", "true");
    // Standard output is for results alone, whatever a library may print.
    System.setOut(System.err);
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    if (Boolean.getBoolean("neboa.screen")) {
      // Rows that go to a file or a pipe keep every character.
      out = Escapes.inLines(out);
    }
    boolean interactive = Boolean.getBoolean("neboa.interactive");
    Terminal terminal =
        new Terminal(System.in, out, System.err, System.getenv(), interactive, new AtomicBoolean());
    // The JVM has decoded the arguments by the locale, with U+FFFD for each byte that it could not.
    if (!"UTF-8".equals(System.getProperty("sun.jnu.encoding"))
        && String.join("", args).contains("\ufffd")) {
      System.err.println(
          "neboa: an argument has characters that this locale cannot hold; choose a UTF-8 one, as with LC_ALL=C.UTF-8");
      System.exit(2);
    }
    System.exit(NeboaCommand.run(terminal, args));
  }

  /**
   * Keeps native libraries' log lines off standard error, since TensorFlow's obey no setting. Moves
   * {@code System.err} to the copy of descriptor 2 that the {@code neboa} script made, and closes
   * the original, which points it at the null device. Without the script, does nothing.
   */
  private static void silenceNativeLogs() {
    Integer copy = Integer.getInteger("neboa.stderr");
    if (copy == null) {
      return;
    }
    try {
      Constructor<FileDescriptor> byNumber = FileDescriptor.class.getDeclaredConstructor(int.class);
      byNumber.setAccessible(true);
      System.setErr(new PrintStream(new FileOutputStream(byNumber.newInstance(copy)), true, UTF_8));
      new FileOutputStream(FileDescriptor.err).close();
    } catch (ReflectiveOperationException | IOException unavailable) {
      // The log lines then stay, which does no harm.
    }
  }
}
