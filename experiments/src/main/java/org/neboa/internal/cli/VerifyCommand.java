package org.neboa.internal.cli;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.verification.BackendAgreement;
import org.neboa.domain.internal.verification.BackendAgreement.Quantity;
import org.neboa.domain.internal.verification.BackendUnderTest;
import org.neboa.domain.internal.verification.SmallTables;
import org.neboa.domain.internal.verification.Soundness;
import org.neboa.internal.config.Backends;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description =
        "Check that each family is normalised, causal and true to its samples, and that every installed backend agrees on it.",
    footer =
        "%nExits with 1 if a check fails. Examples:%n  neboa verify%n  neboa verify nade --device gpu --set hidden=500")
final class VerifyCommand extends Subcommand {
  /** Enough to take every step a few times, for the families that have these settings. */
  private static final Settings BRIEF =
      Settings.of("epochs", 2)
          .with("hidden", 11)
          .with("components", 3)
          .with("states", 3)
          .with("restarts", 1)
          .with("burn-in", 20)
          .with("thinning", 2)
          .with("ais-levels", 20);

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
  private record Case(String name, BackendAgreement agreement, Named<Table> narrow) {}

  @Override
  void run(Neboa neboa) {
    findings.add(List.of("family", "total probability", "causal", "samples"));
    List<Case> cases = cases(neboa);
    List<BackendUnderTest> backends = backends(neboa.configuration());
    String against = "against " + backends.get(0).label();
    addAgreement("family", against, Stream.of(Quantity.values()).map(quantity -> quantity.label));
    for (Case each : cases) {
      note("Verifying %s.", each.name());
      try {
        check(each, backends);
      } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError fault) {
        if (fault instanceof InputException usage && cases.size() == 1) {
          throw usage;
        }
        failed(each.name(), fault);
      }
    }
    addAgreement("tolerance", "", Stream.of(Quantity.values()).map(Quantity::limit));
    terminal().printColumns(agreements);
    note(
        "Each is the largest difference over the largest magnitude, in float64 unless marked 32. A dash marks what no backend computes.");
    terminal().printColumns(findings);
    if (!failures.isEmpty()) {
      throw new NeboaException("these checks fail: " + String.join("; ", failures));
    }
  }

  private List<BackendUnderTest> backends(Configuration configuration) {
    List<BackendUnderTest> all = new ArrayList<>();
    int threads = configuration.threads();
    for (String name : Backends.names()) {
      BackendProvider provider = Backends.choose(Optional.of(name), Optional.empty());
      Device device = Backends.deviceFor(name, configuration.device());
      try {
        all.addAll(BackendUnderTest.variants(provider.open(device, threads, progress()::note)));
      } catch (BackendProvider.UnavailableException missing) {
        throw new InputException(String.valueOf(missing.getMessage()), missing);
      }
    }
    if (all.size() < 2) {
      throw new InputException(
          "there is only one backend, and so nothing to compare; install another");
    }
    return all;
  }

  private List<Case> cases(Neboa neboa) {
    long seed = neboa.configuration().seed();
    Optional<Table> given = data.map(neboa::read);
    List<Family> named = names.stream().distinct().map(neboa::family).toList();
    List<Case> cases = new ArrayList<>();
    for (Family family : named.isEmpty() ? neboa.families() : named) {
      Settings brief = Candidate.withItsOwn(family, BRIEF).settings();
      Settings settings = brief.with(settingOptions.given().asMap()).validated(family.settings());
      try {
        Optional<Named<Table>> read =
            given.map(rows -> Named.of("data", family.reads(rows, settings)));
        Named<Table> tables = read.orElseGet(() -> SmallTables.readableBy(family, settings, seed));
        Named<Table> narrow = SmallTables.narrow(family, settings, seed);
        for (String kind : tables.names()) {
          String name = family.name() + (tables.names().size() > 1 ? " (" + kind + ")" : "");
          BackendAgreement fit = new BackendAgreement(family, settings, tables.get(kind), seed);
          cases.add(new Case(name, fit, narrow.only(own -> given.isPresent() || own.equals(kind))));
        }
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

  /** A family may throw anything, and the others are still to be checked. */
  private void failed(String name, Throwable fault) {
    findings.add(List.of(name, "FAILS", "FAILS", "FAILS"));
    failures.add(name + ": " + (fault instanceof NeboaException ? fault.getMessage() : fault));
  }

  private void check(Case each, List<BackendUnderTest> backends) {
    BackendAgreement fit = each.agreement();
    String name = each.name();
    fit.run(name, backends)
        .forEach((on, found) -> addAgreement(name, on, found.stream().map(this::recorded)));
    try (Engine engine = backends.get(0).open(FLOAT64)) {
      Soundness soundness = new Soundness(fit.family(), fit.settings(), fit.seed(), engine);
      List<Soundness.Narrow> narrow = each.narrow().map(soundness::onEveryRow).values();
      String totals = joined(narrow.stream().map(Soundness.Narrow::total));
      String causal = recorded(soundness.causality(fit.rows()));
      String samples = joined(narrow.stream().map(Soundness.Narrow::samples));
      findings.add(List.of(name, totals, causal, samples));
    }
  }

  private String recorded(Soundness.Finding finding) {
    finding.fault().ifPresent(failures::add);
    return finding.shown();
  }

  private String joined(Stream<Soundness.Finding> found) {
    return found.map(this::recorded).reduce((first, next) -> first + ", " + next).orElse("-");
  }

  private void addAgreement(String family, String backend, Stream<String> cells) {
    agreements.add(Stream.concat(Stream.of(family, backend), cells).toList());
  }
}
