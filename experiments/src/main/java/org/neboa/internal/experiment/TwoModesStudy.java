package org.neboa.internal.experiment;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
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
import org.neboa.internal.config.Yaml;
import org.neboa.internal.report.LineChart;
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
      LineChart chart = new LineChart("sweep", "share of ones");
      DoubleSummaryStatistics shares = new DoubleSummaryStatistics();
      long crossings = 0;
      for (int chain = 0; chain < CHAINS; chain++) {
        List<Double> ones = new ArrayList<>();
        for (int sweep = 0; sweep < sweeps; sweep++) {
          ones.add(Arrays.stream(states.row(sweep * CHAINS + chain)).sum() / UNITS);
          crossings += sweep > 0 && (ones.get(sweep) > 0.5) != (ones.get(sweep - 1) > 0.5) ? 1 : 0;
        }
        shares.accept(ones.stream().filter(share -> share > 0.5).count() / (double) sweeps);
        if (chain < DRAWN_CHAINS) {
          chart.line("chain " + (chain + 1), ones.subList(0, Math.min(sweeps, DRAWN_SWEEPS)));
        }
      }
      String rate = TextTable.fixed(1000.0 * crossings / CHAINS / (sweeps - 1), 2);
      String range =
          TextTable.fixed(shares.getMin(), 2) + " to " + TextTable.fixed(shares.getMax(), 2);
      lines.add(List.of(name, rate, range));
      traces.add(Picture.of("Chains", name, "The first sweeps of two chains.", chart.draw()));
    }
    return Section.of(
        title(),
        "An RBM of %s visible and %s hidden bits, in which a coupling J pulls every pair to agree. Exactly half of its mass has mostly ones, whatever J is; a chain that seldom crosses gets that share wrong."
            .formatted(UNITS, UNITS),
        new TextTable(
            "Over " + CHAINS + " chains of " + sweeps + " sweeps.",
            List.of("Coupling", "Crossings in 1,000 sweeps", "A chain's share of mostly ones"),
            lines),
        traces);
  }

  private static Array filled(Shape shape, double value) {
    return Array.of(shape, DoubleStream.generate(() -> value).limit(shape.size()).toArray());
  }

  private static FittedModel target(double coupling, Neboa neboa) {
    Array bias = filled(Shape.of(UNITS), -2 * coupling);
    Array weights = filled(Shape.of(UNITS, UNITS), 4 * coupling / UNITS);
    Settings settings =
        Settings.of("hidden", UNITS).with("chains", CHAINS).with("burn-in", 0).with("thinning", 1);
    Named<Array> arrays = Named.of("W", weights).with("b", bias).with("c", bias);
    return neboa.restore(new Snapshot("rbm", settings, Schema.binary(UNITS), arrays));
  }
}
