package org.neboa.internal.cli.commands;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.neboa.Neboa;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Named;
import org.neboa.internal.cli.options.SettingOptions;
import org.neboa.internal.verify.Contestant;
import org.neboa.internal.verify.SmallTables;
import org.neboa.internal.verify.Verification;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description =
        "Check that every installed backend gives the same scores, gradients, weights and samples.",
    footer =
        "%nExits with 1 past a tolerance. Examples:%n  neboa verify%n  neboa verify nade --device gpu --set hidden=500")
final class VerifyCommand extends Subcommand {
  @Parameters(paramLabel = "FAMILY", description = "Only these families (default: all).")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--data",
      paramLabel = "FILE",
      description = "A table to fit (default: small generated ones).")
  private Optional<Path> data = Optional.empty();

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    long seed = neboa.configuration().seed();
    Optional<Table> given = data.map(neboa::read);
    Map<String, Verification> all = new LinkedHashMap<>();
    for (Family family :
        names.isEmpty() ? neboa.families() : names.stream().map(neboa::family).toList()) {
      Settings settings = Verification.brief(family, settingOptions.given());
      Named<Table> tables =
          given
              .map(rows -> Named.of("data", family.reads(rows, settings)))
              .orElseGet(() -> SmallTables.suiting(family, settings, seed));
      tables.forEach(
          (name, rows) ->
              all.put(
                  family.name() + (tables.names().size() > 1 ? " (" + name + ")" : ""),
                  new Verification(family, settings, rows, seed)));
    }
    List<Contestant> contestants = Contestant.installed(neboa.configuration(), progress()::note);
    if (contestants.size() < 2) {
      throw new InputException(
          "there is only one backend, and so nothing to compare; install another");
    }
    List<Verification.Quantity> quantities = List.of(Verification.Quantity.values());
    List<List<String>> lines =
        new ArrayList<>(
            List.of(
                line(
                    "family",
                    "against " + contestants.get(0).name(),
                    quantities.stream().map(quantity -> quantity.label))));
    List<String> failures = new ArrayList<>();
    all.forEach(
        (name, verification) -> {
          progress().note("Verifying " + name + ".");
          for (Verification.Differences own : verification.run(contestants)) {
            lines.add(
                line(
                    name,
                    own.contestant(),
                    quantities.stream()
                        .map(
                            quantity ->
                                Optional.ofNullable(own.largest().get(quantity))
                                        .map(VerifyCommand::spelled)
                                        .orElse("-")
                                    + (own.failed().contains(quantity) ? " FAILS" : ""))));
            own.failed()
                .forEach(
                    quantity ->
                        failures.add(name + "'s " + quantity.label + " on " + own.contestant()));
          }
        });
    lines.add(
        line("tolerance", "", quantities.stream().map(quantity -> spelled(quantity.tolerance))));
    terminal().printColumns(lines);
    progress()
        .note(
            "Each is the largest difference over the largest magnitude, in float64 unless marked 32. A dash marks what no backend computes.");
    if (!failures.isEmpty()) {
      throw new NeboaException("past the tolerance: " + Messages.listed(failures));
    }
  }

  private static List<String> line(String family, String backend, Stream<String> cells) {
    return Stream.concat(Stream.of(family, backend), cells).toList();
  }

  private static String spelled(double difference) {
    return difference == 0 ? "0" : String.format(Locale.ROOT, "%.0e", difference);
  }
}
