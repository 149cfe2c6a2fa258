package org.neboa.internal.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.concurrent.atomic.AtomicBoolean;
import org.neboa.internal.cli.commands.NeboaCommand;
import org.neboa.internal.cli.terminal.NativeLogs;
import org.neboa.internal.cli.terminal.Terminal;

/** The process's entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    NativeLogs.loadVectorApi();
    NativeLogs.silenceNativeLibraries();
    System.setProperty("java.awt.headless", "true");
    // Standard output is for results alone, whatever a library may print.
    System.setOut(System.err);
    Terminal terminal =
        new Terminal(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            System.err,
            System.getenv(),
            Boolean.getBoolean("neboa.interactive"),
            new AtomicBoolean());
    System.exit(NeboaCommand.run(terminal, args));
  }
}
