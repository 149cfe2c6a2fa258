package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.datasets.internal.networks.NetworkFiles;
import org.neboa.internal.report.InferenceReport;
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

  @Mixin private EvidenceOptions given;
  @Mixin private EvidenceOptions.Interventions interventions;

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
    Optional<Query> seen = evidence.map(path -> NetworkFiles.withEvidence(listed, path, network));
    Query query = given.addTo(seen.orElse(listed), network);
    Answer answer = neboa.infer(network, query);
    answer.warnings().forEach(progress()::note);
    InferenceReport report = new InferenceReport(answer, query, network);
    terminal().print(json ? report.figures() : report.summary(), json);
    if (!json && !report.states().isEmpty()) {
      terminal().print("\n");
      terminal().printColumns(report.states());
    }
  }
}
