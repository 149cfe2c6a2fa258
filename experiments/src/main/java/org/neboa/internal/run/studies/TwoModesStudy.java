package org.neboa.internal.run.studies;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.internal.charts.LineChart;
import org.neboa.internal.config.Yaml;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Section;
import org.neboa.internal.report.TextTable;

/**
 * Poor mixing: Gibbs chains on {@code E = -(J / n) sum_ij (2 v_i - 1)(2 h_j - 1)}. By symmetry,
 * half of the mass has mostly ones.
 */
record TwoModesStudy(List<Double> couplings, int sweeps) implements Study {
  private static final Setting<Double> COUPLING =
      Setting.real("couplings", j -> j > 0 && j <= 20, "above 0 and at most 20", "");
  private static final Setting<Integer> SWEEPS = Setting.integer("sweeps", 10, 100_000, "");

  /** Odd, so that no row lies between the modes. */
  private static final int UNITS = 11;

  private static final int CHAINS = 20;
  private static final int DRAWN_CHAINS = 2;
  private static final int DRAWN_SWEEPS = 300;

  static TwoModesStudy of(Yaml item) {
    item.allowing(List.of("study", COUPLING.name(), SWEEPS.name()));
    return new TwoModesStudy(Study.values(item, COUPLING), item.get(SWEEPS.name()).as(SWEEPS));
  }

  @Override
  public String title() {
    return "Gibbs chains between two modes";
  }

  @Override
  public Section run(Neboa neboa) {
    List<List<String>> lines = new ArrayList<>();
    List<Picture> traces = new ArrayList<>();
    for (double coupling : couplings) {
      String name = "J = " + Messages.number(coupling);
      Table states = target(coupling, neboa).sample(CHAINS * sweeps);
      List<List<Double>> ones =
          IntStream.range(0, CHAINS)
              .mapToObj(
                  chain ->
                      IntStream.range(0, sweeps)
                          .mapToObj(
                              sweep ->
                                  Arrays.stream(states.row(sweep * CHAINS + chain))
                                      .average()
                                      .orElseThrow())
                          .toList())
              .toList();
      long crossings =
          ones.stream()
              .mapToLong(
                  trace ->
                      IntStream.range(1, sweeps)
                          .filter(sweep -> (trace.get(sweep) > 0.5) != (trace.get(sweep - 1) > 0.5))
                          .count())
              .sum();
      DoubleSummaryStatistics shares =
          ones.stream()
              .mapToDouble(
                  trace -> trace.stream().filter(share -> share > 0.5).count() / (double) sweeps)
              .summaryStatistics();
      lines.add(
          List.of(
              name,
              TextTable.fixed(1000.0 * crossings / CHAINS / (sweeps - 1), 2),
              TextTable.fixed(shares.getMin(), 2) + " to " + TextTable.fixed(shares.getMax(), 2)));
      LineChart chart = new LineChart("sweep", "share of ones");
      IntStream.range(0, DRAWN_CHAINS)
          .forEach(
              chain ->
                  chart.line(
                      "chain " + (chain + 1),
                      ones.get(chain).subList(0, Math.min(sweeps, DRAWN_SWEEPS))));
      traces.add(Picture.of("Chains", name, "The first sweeps of two chains.", chart.draw()));
    }
    return new Section(
        title(),
        List.of(
            "An RBM of %s visible and %s hidden bits, in which a coupling J pulls every pair to agree. Exactly half of its mass has mostly ones, whatever J is; a chain that seldom crosses gets that share wrong."
                .formatted(UNITS, UNITS)),
        List.of(
            new TextTable(
                "Over " + CHAINS + " chains of " + sweeps + " sweeps.",
                List.of("Coupling", "Crossings in 1,000 sweeps", "A chain's share of mostly ones"),
                lines)),
        traces);
  }

  private static Array filled(Shape shape, double value) {
    return Array.of(shape, DoubleStream.generate(() -> value).limit(shape.size()).toArray());
  }

  private static FittedModel target(double coupling, Neboa neboa) {
    Array bias = filled(Shape.of(UNITS), -2 * coupling);
    Array weights = filled(Shape.of(UNITS, UNITS), 4 * coupling / UNITS);
    return neboa.restore(
        new Snapshot(
            "rbm",
            Settings.of("hidden", UNITS)
                .with("chains", CHAINS)
                .with("burn-in", 0)
                .with("thinning", 1),
            Schema.binary(UNITS),
            Named.of("W", weights).with("b", bias).with("c", bias)));
  }
}
