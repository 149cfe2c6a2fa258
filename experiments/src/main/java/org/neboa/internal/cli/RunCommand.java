package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.internal.experiment.Cluster;
import org.neboa.internal.experiment.Experiment;
import org.neboa.internal.experiment.SparkSubmit;
import org.neboa.internal.report.Section;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description =
        "Run an experiment file: fit, choose settings, test once, and write results and a report.",
    footer =
        "%nRun it again to continue where it stopped. Example:%n  neboa run experiments/shipped/mnist-quick.yaml --out mnist")
final class RunCommand extends Subcommand {
  @Parameters(paramLabel = "EXPERIMENT", description = "A YAML file.")
  private Path file;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the results, models and report go.")
  private Optional<Path> folder = Optional.empty();

  @Option(names = "--check", description = "Check the file and its data, and fit nothing.")
  private boolean check;

  @Option(
      names = "--spark",
      paramLabel = "MASTER",
      description = "Spread the fits over a Spark cluster, such as spark://HOST:7077 or local[4].")
  private Optional<String> master = Optional.empty();

  @Override
  void run(Neboa neboa) {
    if (folder.isEmpty() && !check) {
      throw new InputException("give --out DIR, or --check");
    }
    Optional<Cluster> cluster =
        master.map(
            url -> new SparkSubmit(url, terminal().environment(), neboa.configuration().plugins()));
    Experiment experiment = new Experiment(file, neboa, progress());
    progress().note(file + " is valid, and asks for " + experiment.size() + ".");
    if (check) {
      return;
    }
    cluster.ifPresent(machines -> experiment.fitOn(machines, folder.orElseThrow()));
    Experiment.Summary summary = experiment.run(folder.orElseThrow());
    for (Section section : summary.sections()) {
      terminal().print(section.title() + "\n");
      terminal().printColumns(section.listings().get(0).lines());
      terminal().print("\n");
    }
    String files = "report.html, results.json, results.csv, the models and the pictures";
    note("Wrote %s in %s.", files, folder.get());
    if (!summary.failures().isEmpty()) {
      throw new NeboaException(String.join("\n", summary.failures()));
    }
  }
}
