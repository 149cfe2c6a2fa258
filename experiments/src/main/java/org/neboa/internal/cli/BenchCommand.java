package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.evaluation.Candidates;
import org.neboa.internal.bench.Bench;
import org.neboa.internal.bench.Workload;
import org.neboa.internal.config.Choices;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "bench",
    description = "Time the families, beside PyTorch, scikit-learn and others if given a Python.",
    footer = "%nExamples:%n  neboa bench --python python3%n  neboa bench nade rbm --data rows.csv")
final class BenchCommand extends Subcommand {

  /** Text, because picocli would report a misspelt enum in a list only as an unmatched argument. */
  @Parameters(
      paramLabel = "WORK",
      completionCandidates = WorkNames.class,
      description =
          "Any of ${COMPLETION-CANDIDATES} (default: all but questions, csv and parquet).")
  private List<String> names = new ArrayList<>();

  static final class WorkNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Workload.values()).map(Workload::toString).iterator();
    }
  }

  @Option(
      names = "--data",
      paramLabel = "DATA",
      description =
          "A file of bits, or a catalogue name, for the binary families (default: mnist).")
  private String data = "mnist";

  @Option(
      names = "--network",
      paramLabel = "FILE",
      description =
          "A BIF file. May be repeated (default: four in networks/bif of the data folder).")
  private List<Path> networks = new ArrayList<>();

  @Option(
      names = "--python",
      paramLabel = "PROGRAM",
      description = "A Python with NumPy and the peers, to time those as well.")
  private Optional<String> python = Optional.empty();

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Use at most this many rows of any table.")
  private int rows = Integer.MAX_VALUE;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description = "Timed runs of each kind, after two to warm up (default: 3).")
  private int repeats = 3;

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    if (rows < 20 || repeats < 1) {
      throw new InputException("--rows must be at least 20, and --repeats at least 1");
    }
    Candidates.requireKnown(neboa.families(), settingOptions.given());
    DataSource source = new DataSource(data, TableFormat.DETECTED, neboa, terminal());
    Supplier<Table> bits = Suppliers.memoize(() -> source.forTraining(format -> format).table());
    Bench bench =
        new Bench(
            neboa,
            bits,
            networks(neboa),
            rows,
            repeats,
            settingOptions.given(),
            words -> command(words, neboa));
    Bench.Result result = bench.run(works(!bench.networks().isEmpty()), python, progress());
    String threads = Messages.count(neboa.configuration().threads(), "thread");
    String version = neboa.engine().backend().version();
    print("%s, %s kernels, %s; ", version, neboa.configuration().kernels(), threads);
    print("the median (least to most) of %s\n", Messages.count(repeats, "run"));
    terminal().printColumns(result.lines());
    result.products().forEach((type, n) -> print("Matrix products in %s: %.0f GFLOP/s\n", type, n));
  }

  /** Runs another command in silence, on the same backend and threads. */
  private void command(List<String> words, Neboa neboa) {
    Configuration own = neboa.configuration();
    List<String> line = new ArrayList<>(words);
    line.addAll(
        List.of(
            "--backend=" + neboa.engine().backend().name(),
            "--kernels=" + own.kernels(),
            "--threads=" + own.threads()));
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    Terminal silent =
        new Terminal(
            InputStream.nullInputStream(),
            said,
            new PrintStream(said, true, UTF_8),
            terminal().environment(),
            false,
            terminal().stop());
    if (NeboaCommand.run(silent, line.toArray(String[]::new)) != 0) {
      throw new NeboaException(said.toString(UTF_8).strip());
    }
  }

  private List<Workload> works(boolean hasNetworks) {
    List<Workload> all = new ArrayList<>(List.of(Workload.values()));
    List<Workload> asked = names.stream().map(name -> Choices.pick("work", name, all)).toList();
    if (!hasNetworks && asked.contains(Workload.NETWORKS)) {
      throw new InputException("there is no network to time; give --network FILE");
    }
    if (!hasNetworks && asked.isEmpty()) {
      note("Leaving out the networks, which need --network FILE.");
      all.remove(Workload.NETWORKS);
    }
    // Their peers need pandas or pyarrow, which a Python that serves for the others may lack.
    all.removeAll(List.of(Workload.QUESTIONS, Workload.CSV, Workload.PARQUET));
    return asked.isEmpty() ? all : asked;
  }

  private List<Path> networks(Neboa neboa) {
    Optional<Path> folder = neboa.configuration().data();
    if (!networks.isEmpty() || folder.isEmpty()) {
      return networks;
    }
    Stream<String> usual = Stream.of("alarm", "hepar2", "win95pts", "andes");
    Stream<Path> files = usual.map(name -> folder.get().resolve("networks/bif/" + name + ".bif"));
    return files.filter(Files::isRegularFile).toList();
  }
}
