package org.neboa.internal.report;

import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.neboa.Drift;
import org.neboa.api.Kind;
import org.neboa.api.Shift;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Named;

/** A test of drift as words, figures and a page. */
public record DriftReport(Drift drift, double level) {
  public static final double USUAL_LEVEL = 0.05;
  private static final int MOST_PICTURES = 12;

  /** A p-value below this is beyond what its test can vouch for. */
  private static final double LEAST_SHOWN = 1e-15;

  public String verdict() {
    String finding = drift.pValue() < level ? "has drifted" : "shows no drift";
    String rows = Messages.count(drift.rows(), "row");
    return "The batch of %s %s (p_value %s).".formatted(rows, finding, shown(drift.pValue()));
  }

  public TextTable moved() {
    return table("What moved", drift.moved(level));
  }

  public Figures figures() {
    List<Shift> moved = drift.moved(level);
    return new Figures()
        .with("p_value", drift.pValue())
        .with("kind", Kind.UPPER_BOUND.toString())
        .with("rows", drift.rows())
        .with("drifted", !moved.isEmpty())
        .with("columns", moved.stream().flatMap(own -> own.column().stream()).distinct().toList())
        .with("moved", moved.stream().map(DriftReport::figures).toList());
  }

  private static Figures figures(Shift shift) {
    return new Figures()
        .with("column", shift.column().orElse(""))
        .with("aspect", shift.aspect().toString())
        .with("p_value", shift.pValue())
        .with("change", shift.description());
  }

  /** If nothing moved, the page shows what came nearest. */
  public Report page(String source) {
    List<Shift> moved = drift.moved(level);
    List<Shift> shown = moved.isEmpty() ? drift.shifts().stream().limit(3).toList() : moved;
    List<Picture> pictures = shown.stream().limit(MOST_PICTURES).map(DriftReport::picture).toList();
    TextTable table = moved.isEmpty() ? table("The largest differences", shown) : moved();
    String title = "Drift of " + source;
    return new Report(
        "drift",
        Map.of("title", title, "verdict", verdict(), "changes", table, "pictures", pictures));
  }

  private static TextTable table(String caption, List<Shift> shifts) {
    Function<Shift, List<String>> row =
        own -> List.of(name(own), own.aspect().toString(), shown(own.pValue()), own.description());
    List<String> header = List.of("column", "aspect", "p_value", "change");
    return new TextTable(caption, header, shifts.stream().map(row).toList());
  }

  private static Picture picture(Shift shift) {
    List<Shift.Bin> bins =
        shift.bins().stream().filter(own -> own.before() + own.now() > 0).toList();
    Named<double[]> shares =
        Named.of("at the fit", bins.stream().mapToDouble(Shift.Bin::before).toArray())
            .with("batch", bins.stream().mapToDouble(Shift.Bin::now).toArray());
    String axis =
        switch (shift.aspect()) {
          case VALUES -> name(shift);
          case RELATIONS -> "surprise of " + name(shift) + ", in nats";
          case ROWS -> "log-density";
        };
    List<String> labels = bins.stream().map(Shift.Bin::name).toList();
    BufferedImage chart = ColumnCharts.shares(axis, labels, shares, ColumnCharts.MOST_BARS);
    return Picture.of(
        "The batch beside the training rows", name(shift), shift.description(), chart);
  }

  private static String name(Shift shift) {
    return shift.column().orElse("(all)");
  }

  private static String shown(double p) {
    return p < LEAST_SHOWN ? "<1e-15" : String.format(Locale.ROOT, "%.2g", p);
  }
}
