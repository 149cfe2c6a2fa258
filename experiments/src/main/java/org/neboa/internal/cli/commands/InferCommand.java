package org.neboa.internal.cli.commands;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.datasets.internal.networks.NetworkFiles;
import org.neboa.internal.cli.options.GivenOptions;
import org.neboa.internal.cli.options.SettingOptions;
import org.neboa.internal.report.Figures;
import org.neboa.internal.report.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "infer",
    description = "Ask a network for log Z, its marginals or its likeliest state, given evidence.",
    footer = {
      "",
      "Settings, for --set: exact takes memory (MB); gibbs and metropolis take chains, burn-in, samples and thinning; "
          + "mean-field takes iterations and restarts; importance takes samples; ais takes ais-levels and ais-chains.",
      "",
      "Example:%n  neboa infer asia.bif --task mar --given xray=yes --given smoke=no"
    })
final class InferCommand extends Subcommand {
  @Parameters(
      paramLabel = "NETWORK",
      description = "A BIF, XMLBIF or UAI file, or a fitted bayes-net or markov-net.")
  private Path file;

  @Option(
      names = "--task",
      required = true,
      paramLabel = "pr|mar|map",
      description = "Log Z, each variable's marginal, or the joint mode.")
  private Query.Task task;

  @Option(
      names = "--method",
      paramLabel = "METHOD",
      description = "exact (the default), gibbs, metropolis, mean-field, importance or ais.")
  private Query.Method method = Query.Method.EXACT;

  @Option(names = "--evidence", paramLabel = "FILE", description = "A UAI evidence file.")
  private Optional<Path> evidence = Optional.empty();

  @Mixin private GivenOptions given;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    Query asked = Query.of(task).by(method).with(settingOptions.given());
    Network network = neboa.load(file).network();
    Query query =
        given.addTo(
            evidence.map(path -> NetworkFiles.withEvidence(asked, path, network)).orElse(asked),
            network);
    Answer answer = neboa.infer(network, query);
    answer.warnings().forEach(progress()::note);
    Figures figures = new Figures();
    answer.logZ().ifPresent(logZ -> figures.with("log_z", logZ.value()).with(logZ));
    figures.with("kind", answer.kind().toString());
    answer
        .logZ()
        .filter(logZ -> logZ.kind() != answer.kind())
        .ifPresent(logZ -> figures.with("log_z_kind", logZ.kind().toString()));
    answer.diagnostics().forEach((name, value) -> figures.with(name, value.doubleValue()));
    if (json) {
      answer
          .marginals()
          .forEach((name, p) -> figures.in("marginals").withData(name, p.toDoubles()));
      answer
          .stdErrors()
          .forEach((name, e) -> figures.in("marginal_std_errors").withData(name, e.toDoubles()));
      answer.assignment().forEach((name, state) -> figures.in("assignment").with(name, state));
      if (!answer.warnings().isEmpty()) {
        figures.withData("warnings", answer.warnings());
      }
      terminal().print(figures, true);
    } else {
      terminal().print(figures, false);
      printStates(answer, network);
    }
  }

  private void printStates(Answer answer, Network network) {
    List<List<String>> lines = new ArrayList<>();
    for (Column variable : network.variables().columns()) {
      String name = variable.name();
      if (answer.assignment().has(name)) {
        lines.add(List.of(name, answer.assignment().get(name)));
      }
      for (int state = 0; answer.marginals().has(name) && state < variable.states(); state++) {
        String probability = TextTable.fixed(answer.marginals().get(name).get(state), 6);
        if (answer.stdErrors().has(name)) {
          probability += " +/- " + TextTable.fixed(answer.stdErrors().get(name).get(state), 6);
        }
        lines.add(List.of(state == 0 ? name : "", variable.spell(state), probability));
      }
    }
    if (!lines.isEmpty()) {
      terminal().print("\n");
      terminal().printColumns(lines);
    }
  }
}
