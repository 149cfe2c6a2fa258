package org.neboa.internal.cli.commands;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.networks.NetworkFiles;
import org.neboa.internal.cli.options.GivenOptions;
import org.neboa.internal.cli.options.InterventionOptions;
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
      "Settings, for --set:",
      "  exact              memory (MB)",
      "  auto               seconds, memory",
      "  loopy              iterations, damping, tolerance",
      "  mini-bucket        i-bound, memory, iterations",
      "  importance         samples, and those of mini-bucket",
      "  ais                ais-levels, ais-chains",
      "  gibbs, metropolis  chains, burn-in, samples, thinning",
      "  mean-field         iterations, restarts",
      "",
      "Examples:%n  neboa infer asia.bif --task mar --given xray=yes --do smoke=no%n  neboa infer grid.uai --task pr --method auto --set seconds=60"
    })
final class InferCommand extends Subcommand {
  @Parameters(
      paramLabel = "NETWORK",
      description = "A BIF, XMLBIF or UAI file, or a fitted bayes-net or markov-net.")
  private Path file;

  @Option(
      names = "--task",
      required = true,
      paramLabel = "pr|mar|map|mmap",
      description =
          "Log Z, each variable's marginal, the joint mode, or the mode of some variables with the others summed out.")
  private Query.Task task;

  @Option(
      names = "--over",
      paramLabel = "VAR",
      description =
          "A variable that mmap maximises over, or one of those whose joint marginal mar gives. May be repeated.")
  private List<String> over = new ArrayList<>();

  @Option(
      names = "--query",
      paramLabel = "FILE",
      description = "A UAI query file, which lists such variables.")
  private Optional<Path> queryFile = Optional.empty();

  @Option(
      names = "--method",
      paramLabel = "METHOD",
      description =
          "exact, auto, loopy, mini-bucket, importance, ais, gibbs, metropolis or mean-field (default: exact; auto for mmap, or if seconds are set).")
  private Optional<Query.Method> method = Optional.empty();

  @Option(names = "--evidence", paramLabel = "FILE", description = "A UAI evidence file.")
  private Optional<Path> evidence = Optional.empty();

  @Mixin private GivenOptions given;

  @Mixin private InterventionOptions interventions;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    Settings settings = settingOptions.given();
    boolean isOpenEnded = task == Query.Task.MMAP || settings.asMap().containsKey("seconds");
    Query.Method chosen = method.orElse(isOpenEnded ? Query.Method.AUTO : Query.Method.EXACT);
    Query asked = Query.of(task).by(chosen).with(settings).over(over);
    if (task == Query.Task.MMAP && over.isEmpty() && queryFile.isEmpty()) {
      throw new InputException("mmap needs the variables to maximise over; give --over or --query");
    }
    Network network = given.weigh(interventions.applyTo(neboa.load(file).network()));
    Query listed = queryFile.map(path -> NetworkFiles.over(asked, path, network)).orElse(asked);
    Query query =
        given.addTo(
            evidence.map(path -> NetworkFiles.withEvidence(listed, path, network)).orElse(listed),
            network);
    print(neboa.infer(network, query), query, network);
  }

  private void print(Answer answer, Query query, Network network) {
    answer.warnings().forEach(progress()::note);
    Figures figures = new Figures();
    answer.logZ().ifPresent(logZ -> figures.with("log_z", logZ.value()).with(logZ));
    figures.with("kind", answer.kind().toString());
    answer
        .logZ()
        .filter(logZ -> logZ.kind() != answer.kind())
        .ifPresent(logZ -> figures.with("log_z_kind", logZ.kind().toString()));
    if (query.method() == Query.Method.AUTO) {
      answer.method().ifPresent(used -> figures.with("method", used.toString()));
    }
    answer.diagnostics().forEach((name, value) -> addDiagnostic(figures, name, value));
    if (json) {
      answer
          .marginals()
          .forEach((name, p) -> figures.in("marginals").withData(name, p.toDoubles()));
      answer
          .stdErrors()
          .forEach((name, e) -> figures.in("marginal_std_errors").withData(name, e.toDoubles()));
      answer.assignment().forEach((name, state) -> figures.in("assignment").with(name, state));
      answer
          .joint()
          .ifPresent(
              p ->
                  figures
                      .in("joint")
                      .withData("variables", query.over())
                      .withData("probabilities", p.toDoubles()));
      if (!answer.warnings().isEmpty()) {
        figures.withData("warnings", answer.warnings());
      }
      terminal().print(figures, true);
    } else {
      terminal().print(figures, false);
      answer
          .joint()
          .ifPresentOrElse(
              joint -> printJoint(joint, query.over(), network),
              () -> printStates(answer, network));
    }
  }

  private static void addDiagnostic(Figures figures, String name, double value) {
    switch (name) {
      case "width", "i_bound", "iterations" -> figures.with(name, (long) value);
      case "converged" -> figures.withData(name, value == 1);
      default -> figures.with(name, value);
    }
  }

  private void printJoint(Array joint, List<String> names, Network network) {
    List<List<String>> states =
        names.stream()
            .map(name -> network.variables().columns().get(network.variable(name)).stateNames())
            .toList();
    List<List<String>> lines = new ArrayList<>();
    lines.add(Stream.concat(names.stream(), Stream.of("probability")).toList());
    for (List<String> together : Lists.cartesianProduct(states)) {
      String probability = TextTable.fixed(joint.get(lines.size() - 1), 6);
      lines.add(Stream.concat(together.stream(), Stream.of(probability)).toList());
    }
    terminal().print("\n");
    terminal().printColumns(lines);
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
