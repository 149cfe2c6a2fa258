package org.neboa.internal.cli;

import java.nio.file.Path;
import org.neboa.api.InputException;
import org.neboa.internal.config.Yaml;

/**
 * Prints the device that a configuration file names, if it names one. A checkout's {@code ./neboa}
 * asks, because it must choose the CPU or GPU natives before it starts a command.
 */
public final class ConfiguredDevice {
  private ConfiguredDevice() {}

  public static void main(String[] args) {
    try {
      Yaml.read(Path.of(args[0])).text("device").map(String::strip).ifPresent(System.out::println);
    } catch (InputException malformed) {
      // The command itself reads the file next, and reports the fault.
    }
  }
}
