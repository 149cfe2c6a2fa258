package org.neboa.internal.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Backend;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.internal.bench.NadeBenchmark;
import org.neboa.internal.bench.PyTorchPeer;
import org.neboa.internal.bench.Rate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "bench",
    description = "Time NADE's training, scoring and sampling, optionally beside PyTorch.",
    footer = "%nExample:%n  neboa bench --data mnist --python python3")
final class BenchCommand extends Subcommand {
  @Mixin private DataOptions data;

  @Option(
      names = "--python",
      paramLabel = "PROGRAM",
      description = "A Python with PyTorch and NumPy, to time the peer as well.")
  private @Nullable String python;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Train on at most this many rows, and validate on a fifth as many.")
  private int rows = Integer.MAX_VALUE;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description = "Timed runs of each kind, after one to warm up (default: 3).")
  private int repeats = 3;

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    if (rows < 5 || repeats < 1) {
      throw new InputException("--rows must be at least 5, and --repeats at least 1");
    }
    Settings settings =
        settingOptions.over(Settings.defaults(), neboa).validated(neboa.family("nade").settings());
    Optional<PyTorchPeer> peer = Optional.ofNullable(python).map(PyTorchPeer::at);
    TableReader reader = new TableReader(data.format(), progress()::note);
    Table all = data.open(data.source(), "train", neboa, terminal(), reader::read);
    Table train = all.head(rows);
    Table validation =
        (data.isWholeDataset()
                ? data.open(data.source(), "valid", neboa, terminal(), reader::read)
                : all)
            .head(Math.max(1, train.rows() / 5));

    NadeBenchmark.Result ours =
        new NadeBenchmark(neboa, repeats, progress()).run(settings, train, validation);
    peer.ifPresent(found -> progress().note("Timing PyTorch."));
    Optional<PyTorchPeer.Result> theirs =
        peer.map(found -> found.run(ours.model(), train, validation, repeats));

    Backend backend = neboa.engine().backend();
    terminal()
        .print(
            "NADE %s on %s, %s kernels, %s, %s cores; rows per second, median (least to most) of %s\n"
                .formatted(
                    ours.model().model().snapshot().arrays().get("W"),
                    backend.version(),
                    neboa.configuration().kernels(),
                    backend.device(),
                    Runtime.getRuntime().availableProcessors(),
                    repeats));
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        theirs
            .map(result -> List.of("work", "neboa", result.version(), "ratio"))
            .orElse(List.of("work", "neboa")));
    ours.rates()
        .forEach(
            (work, rate) ->
                lines.add(line(work, rate, theirs.map(result -> result.rates().get(work)))));
    terminal().printColumns(lines);
    theirs.ifPresent(
        result ->
            terminal()
                .print(
                    String.format(
                        Locale.ROOT,
                        "The two sides' log-densities differ by %.1e of the largest.\n",
                        result.difference())));
  }

  private static List<String> line(String work, Rate ours, Optional<Rate> theirs) {
    return theirs
        .map(
            peer ->
                List.of(
                    work,
                    ours.toString(),
                    peer.toString(),
                    String.format(Locale.ROOT, "%.2f", ours.median() / peer.median())))
        .orElse(List.of(work, ours.toString()));
  }
}
