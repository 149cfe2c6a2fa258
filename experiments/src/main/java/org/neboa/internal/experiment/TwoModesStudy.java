package org.neboa.internal.experiment;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.neboa.Neboa;
import org.neboa.api.Setting;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.evaluation.TwoModes;
import org.neboa.internal.config.Yaml;
import org.neboa.internal.report.LineChart;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Section;
import org.neboa.internal.report.TextTable;

/** Poor mixing: how rarely Gibbs chains cross between {@link TwoModes}. */
record TwoModesStudy(List<Double> couplings, int sweeps) implements Study {
  private static final Setting<Double> COUPLING =
      Setting.real("couplings", j -> j > 0 && j <= 20, "above 0 and at most 20", "");
  private static final Setting<Integer> SWEEPS = Setting.integer("sweeps", 10, 100_000, "");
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
      TwoModes target = new TwoModes(coupling, CHAINS);
      Table states = neboa.restore(target.snapshot()).sample(CHAINS * sweeps);
      LineChart chart = new LineChart("sweep", "share of ones");
      DoubleSummaryStatistics shares = new DoubleSummaryStatistics();
      long crossings = 0;
      for (int chain = 0; chain < CHAINS; chain++) {
        TwoModes.Trace trace = target.trace(states, chain);
        crossings += trace.crossings();
        shares.accept(trace.upperShare());
        if (chain < DRAWN_CHAINS) {
          chart.line(
              "chain " + (chain + 1), trace.ones().subList(0, Math.min(sweeps, DRAWN_SWEEPS)));
        }
      }
      String rate = TextTable.fixed(1000.0 * crossings / CHAINS / (sweeps - 1), 2);
      String range =
          TextTable.fixed(shares.getMin(), 2) + " to " + TextTable.fixed(shares.getMax(), 2);
      lines.add(List.of(name, rate, range));
      traces.add(Picture.of("Chains", name, "The first sweeps of two chains.", chart.draw()));
    }
    String method =
        "An RBM of %s visible and %<s hidden bits, in which a coupling J pulls every pair to agree. Exactly half of its mass has mostly ones, whatever J is; a chain that seldom crosses gets that share wrong.";
    String caption = "Over " + CHAINS + " chains of " + sweeps + " sweeps.";
    List<String> header =
        List.of("Coupling", "Crossings in 1,000 sweeps", "A chain's share of mostly ones");
    TextTable table = new TextTable(caption, header, lines);
    return Section.of(title(), method.formatted(TwoModes.UNITS), table, traces);
  }
}
