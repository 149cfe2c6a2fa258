package org.neboa.internal.cli;

import java.nio.file.Path;
import org.neboa.api.InputException;
import org.neboa.internal.config.Yaml;

/** Prints a configuration file's device, if any, by which {@code ./neboa} chooses its natives. */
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
