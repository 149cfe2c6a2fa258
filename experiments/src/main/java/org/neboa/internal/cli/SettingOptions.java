package org.neboa.internal.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import org.neboa.Neboa;
import org.neboa.api.Settings;
import picocli.CommandLine.Option;

final class SettingOptions {
  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "A setting of the model; 'neboa models' lists them. May be repeated.")
  private Map<String, String> given = new LinkedHashMap<>();

  /** The flags, then the configuration file's settings, and last the command's own choices. */
  Settings over(Settings base, Neboa neboa) {
    return base.with(neboa.configuration().settings().asMap()).with(given);
  }

  /** The flags alone, for a fitted model: a configuration file's settings are for fits. */
  Settings given() {
    return Settings.of(given);
  }
}
