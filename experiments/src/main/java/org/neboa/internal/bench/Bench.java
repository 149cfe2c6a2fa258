package org.neboa.internal.bench;

import static org.neboa.internal.report.TextTable.fixed;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.DType;
import org.neboa.datasets.internal.io.Scratch;

/**
 * Times each workload through the public library, and then the same work in a Python peer. The
 * binary families' {@code bits} are read when first needed. {@code maxRows} caps every table, for a
 * quick look, and {@code settings} override a workload's own where its family has them. {@code
 * commands} runs a command line in this process.
 */
public record Bench(
    Neboa neboa,
    Supplier<Table> bits,
    List<Path> networks,
    int maxRows,
    int repeats,
    Settings settings,
    Consumer<List<String>> commands) {
  private static final List<String> HEADER =
      List.of("work", "unit", "neboa", "of products", "peer", "its rate", "ratio", "difference");

  /** A table of rates, and the backend's GFLOP/s in the large matrix products that it cites. */
  public record Result(List<List<String>> lines, Map<DType, Double> products) {}

  public Result run(List<Workload> works, Optional<String> python, Progress progress) {
    Optional<Peer> peer = python.map(program -> Peer.at(program, works));
    List<List<String>> lines =
        new ArrayList<>(List.of(peer.isPresent() ? HEADER : HEADER.subList(0, 4)));
    Map<DType, Double> products = new EnumMap<>(DType.class);
    for (Workload work : works) {
      progress.note("Timing " + work + ".");
      lines.addAll(Scratch.inFolder(folder -> lines(work, folder, peer, products)));
    }
    return new Result(lines, products);
  }

  private List<List<String>> lines(
      Workload work, Path folder, Optional<Peer> peer, Map<DType, Double> products) {
    Harness harness = new Harness(this, folder, work.type, new ArrayList<>());
    double[] answer = work.ours.apply(harness);
    Optional<Peer.Result> theirs = peer.map(python -> python.run(work, folder, this, answer));
    List<List<String>> lines = new ArrayList<>();
    for (Harness.Measurement ours : harness.measured()) {
      String share = "-";
      if (ours.operations() > 0) {
        double peak = 1e9 * products.computeIfAbsent(work.type, type -> peak(type, folder));
        share = fixed(100 * ours.operations() * ours.rate().median() / peak, 0) + "%";
      }
      List<String> line = new ArrayList<>(List.of(work + " " + ours.task(), ours.unit() + "/s"));
      line.addAll(List.of(ours.rate().toString(), share));
      Rate rate = theirs.map(result -> result.rates().get(ours.task())).orElse(null);
      if (theirs.isPresent() && rate != null) {
        String ratio = fixed(ours.rate().median() / rate.median(), 2);
        String difference = String.format(Locale.ROOT, "%.0e", theirs.get().difference());
        line.addAll(List.of(theirs.get().version(), rate.toString(), ratio, difference));
      }
      lines.add(line);
    }
    return lines;
  }

  private double peak(DType type, Path folder) {
    Harness harness = new Harness(this, folder, type, new ArrayList<>());
    ClassicalWorkloads.products(harness);
    return harness.measured().get(0).rate().median();
  }
}
