package org.neboa.internal.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.Neboa;
import org.neboa.api.Family;
import org.neboa.api.Setting;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "models",
    description = "List the model families, with their settings and defaults.",
    footer =
        "%nA default of 'auto' is chosen from the data; 'neboa info MODEL' shows what was used. Example:%n  neboa models nade")
final class ModelsCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "FAMILY", description = "Show only this family.")
  private @Nullable String only;

  @Override
  void run(Neboa neboa) {
    for (Family family : only == null ? neboa.families() : List.of(neboa.family(only))) {
      print("%s: %s\n", family.name(), family.summary());
      terminal().printColumns(family.settings().stream().map(ModelsCommand::line).toList());
    }
  }

  private static List<String> line(Setting<?> setting) {
    String adjustable = setting.isAdjustable() ? "; can be set after fitting" : "";
    String meaning = "%s (%s%s)".formatted(setting.description(), setting.expected(), adjustable);
    return List.of("  " + setting.name() + "=" + setting.defaultText(), meaning);
  }
}
