package org.neboa.internal.cli;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.Neboa;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.verification.SmallTables;
import org.neboa.domain.internal.verification.Soundness;
import org.neboa.internal.verify.BackendAgreement;
import org.neboa.internal.verify.BackendUnderTest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description =
        "Check that each family is normalised, causal and true to its samples, and that every"
            + " installed backend agrees on it.",
    footer =
        "%nExits with 1 if a check fails. Examples:%n  neboa verify%n  neboa verify nade --device"
            + " gpu --set hidden=500")
final class VerifyCommand extends Subcommand {
  private static final List<BackendAgreement.Quantity> QUANTITIES =
      List.of(BackendAgreement.Quantity.values());

  @Parameters(paramLabel = "FAMILY", description = "Only these families (default: all).")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--data",
      paramLabel = "FILE",
      description = "A table to fit (default: small generated ones).")
  private Optional<Path> data = Optional.empty();

  @Mixin private SettingOptions settingOptions;

  private final List<List<String>> agreements = new ArrayList<>();
  private final List<List<String>> findings = new ArrayList<>();
  private final Set<String> failures = new LinkedHashSet<>();

  /** One family on one table, and narrow tables for summing its probabilities. */
  private record Case(String name, BackendAgreement agreement, List<Table> narrow) {}

  @Override
  void run(Neboa neboa) {
    findings.add(List.of("family", "total probability", "causal", "samples"));
    List<Case> cases = cases(neboa);
    List<BackendUnderTest> backends =
        BackendUnderTest.installed(neboa.configuration(), progress()::note);
    if (backends.size() < 2) {
      throw new InputException(
          "there is only one backend, and so nothing to compare; install another");
    }
    agreements.add(line("family", "against " + backends.get(0).name(), quantity -> quantity.label));
    for (Case each : cases) {
      progress().note("Verifying " + each.name() + ".");
      try {
        compare(each, backends);
        checkSoundness(each, backends.get(0));
      } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError fault) {
        if (fault instanceof InputException usage && cases.size() == 1) {
          throw usage;
        }
        failed(each.name(), fault);
      }
    }
    agreements.add(line("tolerance", "", quantity -> spelled(quantity.tolerance)));
    terminal().printColumns(agreements);
    progress()
        .note(
            "Each is the largest difference over the largest magnitude, in float64 unless marked"
                + " 32. A dash marks what no backend computes.");
    terminal().printColumns(findings);
    if (!failures.isEmpty()) {
      throw new NeboaException("these checks fail: " + String.join("; ", failures));
    }
  }

  private List<Case> cases(Neboa neboa) {
    long seed = neboa.configuration().seed();
    Optional<Table> given = data.map(neboa::read);
    List<Case> cases = new ArrayList<>();
    for (Family family :
        names.isEmpty()
            ? neboa.families()
            : names.stream().distinct().map(neboa::family).toList()) {
      Settings settings = BackendAgreement.brief(family, settingOptions.given());
      try {
        cases.addAll(cases(family, settings, given, seed));
      } catch (InputException unsuited) {
        if (!names.isEmpty()) {
          throw unsuited;
        }
        note("Left out %s: %s.", family.name(), String.valueOf(unsuited.getMessage()));
      } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError fault) {
        failed(family.name(), fault);
      }
    }
    return cases;
  }

  private static List<Case> cases(
      Family family, Settings settings, Optional<Table> given, long seed) {
    Named<Table> tables =
        given
            .map(rows -> Named.of("data", family.reads(rows, settings)))
            .orElseGet(() -> SmallTables.readableBy(family, settings, seed));
    Named<Table> narrow = SmallTables.narrow(family, settings, seed);
    return tables.names().stream()
        .map(
            name ->
                new Case(
                    family.name() + (tables.names().size() > 1 ? " (" + name + ")" : ""),
                    new BackendAgreement(family, settings, tables.get(name), seed),
                    narrow.only(kind -> given.isPresent() || kind.equals(name)).values()))
        .toList();
  }

  /** A family may throw anything, and the others are still to be checked. */
  private void failed(String name, Throwable fault) {
    findings.add(List.of(name, "FAILS", "FAILS", "FAILS"));
    failures.add(name + ": " + (fault instanceof NeboaException ? fault.getMessage() : fault));
  }

  private void compare(Case each, List<BackendUnderTest> backends) {
    for (BackendAgreement.Differences own : each.agreement().run(backends)) {
      agreements.add(
          line(
              each.name(),
              own.backend(),
              quantity ->
                  Optional.ofNullable(own.largest().get(quantity))
                          .map(VerifyCommand::spelled)
                          .orElse("-")
                      + (own.failed().contains(quantity) ? " FAILS" : "")));
      own.failed()
          .forEach(
              quantity ->
                  failures.add(each.name() + "'s " + quantity.label + " on " + own.backend()));
    }
  }

  private void checkSoundness(Case each, BackendUnderTest backend) {
    BackendAgreement fit = each.agreement();
    try (Engine engine = backend.open(FLOAT64)) {
      Soundness soundness = new Soundness(fit.family(), fit.settings(), fit.seed(), engine);
      List<Soundness.Narrow> narrow = each.narrow().stream().map(soundness::onEveryRow).toList();
      findings.add(
          List.of(
              each.name(),
              recorded(narrow.stream().map(Soundness.Narrow::total)),
              recorded(Stream.of(soundness.causality(fit.rows()))),
              recorded(narrow.stream().map(Soundness.Narrow::samples))));
    }
  }

  private String recorded(Stream<Soundness.Finding> found) {
    StringJoiner cell = new StringJoiner(", ").setEmptyValue("-");
    found.forEach(
        finding -> {
          finding.fault().ifPresent(failures::add);
          cell.add(finding.shown() + (finding.fault().isPresent() ? " FAILS" : ""));
        });
    return cell.toString();
  }

  private static List<String> line(
      String family, String backend, Function<BackendAgreement.Quantity, String> cell) {
    return Stream.concat(Stream.of(family, backend), QUANTITIES.stream().map(cell)).toList();
  }

  private static String spelled(double difference) {
    return difference == 0 ? "0" : String.format(Locale.ROOT, "%.0e", difference);
  }
}
