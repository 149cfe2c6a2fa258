package org.neboa.internal.report;

import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.Drift;
import org.neboa.api.Kind;
import org.neboa.api.Shift;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Named;

/** A test of drift as words, figures and a page. */
public record DriftReport(Drift drift, double level) {
  public static final double USUAL_LEVEL = 0.05;
  private static final int MOST_PICTURES = 12;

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
    Stream<String> columns = moved.stream().flatMap(own -> own.column().stream()).distinct();
    Figures all = new Figures().with("p_value", drift.pValue());
    all.with("kind", Kind.UPPER_BOUND.toString()).with("rows", drift.rows());
    all.with("drifted", !moved.isEmpty()).with("columns", columns.toList());
    return all.with("moved", moved.stream().map(DriftReport::figures).toList());
  }

  private static Figures figures(Shift shift) {
    Figures all = new Figures().with("column", shift.column().orElse(""));
    all.with("aspect", shift.aspect().toString())
        .with("p_value", shift.pValue())
        .with("size", shift.size());
    return all.with("change", shift.description());
  }

  /** If nothing moved, the page shows what came nearest. */
  public Report page(String source) {
    List<Shift> moved = drift.moved(level);
    List<Shift> shown = moved.isEmpty() ? drift.shifts().stream().limit(3).toList() : moved;
    List<Picture> pictures =
        shown.stream()
            .filter(own -> !own.bins().isEmpty())
            .limit(MOST_PICTURES)
            .map(DriftReport::picture)
            .toList();
    TextTable table = moved.isEmpty() ? table("The largest differences", shown) : moved();
    String title = "Drift of " + source;
    return new Report(
        "drift",
        Map.of("title", title, "verdict", verdict(), "changes", table, "pictures", pictures));
  }

  private static TextTable table(String caption, List<Shift> shifts) {
    Function<Shift, List<String>> row =
        own ->
            List.of(
                name(own),
                own.aspect().toString(),
                shown(own.pValue()),
                String.format(Locale.ROOT, "%.2f", own.size()),
                own.description());
    List<String> header = List.of("column", "aspect", "p_value", "size", "change");
    return new TextTable(caption, header, shifts.stream().map(row).toList());
  }

  private static Picture picture(Shift shift) {
    List<Shift.Bin> bins = shift.bins().stream().filter(b -> b.before() + b.now() > 0).toList();
    Named<double[]> shares =
        Named.of("at the fit", bins.stream().mapToDouble(Shift.Bin::before).toArray())
            .with("batch", bins.stream().mapToDouble(Shift.Bin::now).toArray());
    String axis =
        switch (shift.aspect()) {
          case RELATIONS -> "surprise of " + name(shift) + ", in nats";
          case ROWS -> "log-density";
          default -> name(shift);
        };
    List<String> labels = bins.stream().map(Shift.Bin::name).toList();
    BufferedImage chart = ColumnCharts.shares(axis, labels, shares, ColumnCharts.MOST_BARS);
    return Picture.of(
        "The batch beside the training rows", name(shift), shift.description(), chart);
  }

  private static String name(Shift shift) {
    return shift.column().orElse("(all)");
  }

  /** A p-value below 1e-15 is beyond what its test can vouch for. */
  private static String shown(double p) {
    return p < 1e-15 ? "<1e-15" : String.format(Locale.ROOT, "%.2g", p);
  }
}
