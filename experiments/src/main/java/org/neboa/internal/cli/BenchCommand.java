package org.neboa.internal.cli;

import static org.neboa.internal.report.TextTable.fixed;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.DType;
import org.neboa.domain.internal.evaluation.Candidates;
import org.neboa.internal.bench.Bench;
import org.neboa.internal.bench.Measurement;
import org.neboa.internal.bench.Peer;
import org.neboa.internal.bench.Rate;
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
  private static final List<String> DEFAULT_NETWORKS =
      List.of("alarm", "hepar2", "win95pts", "andes");

  /** Text, because picocli would report a misspelt enum in a list only as an unmatched argument. */
  @Parameters(
      paramLabel = "WORK",
      completionCandidates = WorkNames.class,
      description = "Any of ${COMPLETION-CANDIDATES} (default: all but csv).")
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

  private @Nullable Table bits;

  @Override
  void run(Neboa neboa) {
    if (rows < 20 || repeats < 1) {
      throw new InputException("--rows must be at least 20, and --repeats at least 1");
    }
    Candidates.requireKnown(neboa.families(), settingOptions.given());
    Bench bench =
        new Bench(neboa, () -> bits(neboa), networks(neboa), rows, repeats, settingOptions.given());
    List<Workload> works = works(bench);
    List<String> modules =
        Stream.concat(Stream.of("numpy"), works.stream().map(work -> work.module))
            .distinct()
            .toList();
    Optional<Peer> peer = python.map(program -> Peer.at(program, modules));
    Map<DType, Rate> products = new EnumMap<>(DType.class);
    List<String> header =
        List.of("work", "unit", "neboa", "of products", "peer", "its rate", "ratio", "difference");
    List<List<String>> lines = new ArrayList<>();
    lines.add(peer.isPresent() ? header : header.subList(0, 4));
    for (Workload work : works) {
      progress().note("Timing " + work + ".");
      Bench.Result result = bench.run(work, peer);
      for (Measurement ours : result.ours()) {
        String share = "-";
        if (ours.operations() > 0) {
          double peak = products.computeIfAbsent(ours.type(), bench::products).median() * 1e9;
          share = fixed(100 * ours.operations() * ours.rate().median() / peak, 0) + "%";
        }
        lines.add(line(work, ours, share, result.theirs()));
      }
    }
    print(
        "%s, %s kernels, %s; the median (least to most) of %s\n",
        neboa.engine().backend().version(),
        neboa.configuration().kernels(),
        Messages.count(neboa.configuration().threads(), "thread"),
        Messages.count(repeats, "run"));
    terminal().printColumns(lines);
    products.forEach(
        (type, rate) -> print("Matrix products in %s: %.0f GFLOP/s\n", type, rate.median()));
  }

  private static List<String> line(
      Workload work, Measurement ours, String share, Optional<Peer.Result> peer) {
    List<String> line =
        new ArrayList<>(
            List.of(work + " " + ours.task(), ours.unit() + "/s", ours.rate().toString(), share));
    if (peer.isPresent() && peer.get().rates().has(ours.task())) {
      Rate rate = peer.get().rates().get(ours.task());
      line.add(peer.get().version());
      line.add(rate.toString());
      line.add(fixed(ours.rate().median() / rate.median(), 2));
      line.add(String.format(Locale.ROOT, "%.0e", peer.get().difference()));
    }
    return line;
  }

  private List<Workload> works(Bench bench) {
    List<Workload> all = List.of(Workload.values());
    List<Workload> asked = names.stream().map(name -> Choices.pick("work", name, all)).toList();
    if (bench.networks().isEmpty() && asked.contains(Workload.NETWORKS)) {
      throw new InputException("there is no network to time; give --network FILE");
    }
    if (bench.networks().isEmpty() && asked.isEmpty()) {
      progress().note("Leaving out the networks, which need --network FILE.");
    }
    // Only the readers' peers need pandas or pyarrow, which a Python that serves for the others may
    // lack.
    return asked.isEmpty()
        ? all.stream()
            .filter(work -> work != Workload.CSV && work != Workload.PARQUET)
            .filter(work -> work != Workload.NETWORKS || !bench.networks().isEmpty())
            .toList()
        : asked;
  }

  private List<Path> networks(Neboa neboa) {
    Optional<Path> folder = neboa.configuration().data();
    if (!networks.isEmpty() || folder.isEmpty()) {
      return networks;
    }
    return DEFAULT_NETWORKS.stream()
        .map(name -> folder.get().resolve("networks/bif/" + name + ".bif"))
        .filter(Files::isRegularFile)
        .toList();
  }

  private Table bits(Neboa neboa) {
    if (bits == null) {
      bits =
          new DataSource(data, TableFormat.DETECTED, neboa, terminal())
              .forTraining(format -> format)
              .table();
    }
    return bits;
  }
}
