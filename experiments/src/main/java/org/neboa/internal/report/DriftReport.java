package org.neboa.internal.report;

import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;
import org.neboa.Drift;
import org.neboa.api.Kind;
import org.neboa.api.Shift;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Named;

/** A test of drift as words, figures and a page. */
public record DriftReport(Drift drift, double level) {
  private static final int MOST_PICTURES = 12;

  /** A p-value below this is beyond what its test can vouch for. */
  private static final double LEAST_SHOWN = 1e-15;

  public String verdict() {
    String rows = Messages.count(drift.rows(), "row");
    return drift.pValue() < level
        ? "The batch of %s has drifted (p_value %s).".formatted(rows, shown(drift.pValue()))
        : "The batch of %s shows no drift (p_value %s).".formatted(rows, shown(drift.pValue()));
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
        .withData("drifted", !moved.isEmpty())
        .withData(
            "columns", moved.stream().flatMap(shift -> shift.column().stream()).distinct().toList())
        .with(
            "moved",
            moved.stream()
                .map(
                    shift ->
                        new Figures()
                            .with("column", shift.column().orElse(""))
                            .with("aspect", shift.aspect().toString())
                            .with("p_value", shift.pValue())
                            .with("change", shift.description()))
                .toList());
  }

  /** If nothing moved, the page shows what came nearest. */
  public Report page(String source) {
    List<Shift> moved = drift.moved(level);
    List<Shift> shown = moved.isEmpty() ? drift.shifts().stream().limit(3).toList() : moved;
    List<Picture> pictures =
        shown.stream()
            .limit(MOST_PICTURES)
            .map(
                shift ->
                    Picture.of(
                        "The batch beside the training rows",
                        name(shift),
                        shift.description(),
                        chart(shift)))
            .toList();
    String method =
        "Values are a column's own cells and blanks. Relations are how well its cells go with the"
            + " rest of their rows. Rows are the log-densities of whole rows. Each p-value allows"
            + " for all the tests.";
    TextTable table = table(moved.isEmpty() ? "The largest differences" : "What moved", shown);
    return new Report(
        "Drift of " + source, verdict(), List.of(Section.of("Changes", method, table, pictures)));
  }

  private static TextTable table(String caption, List<Shift> shifts) {
    return new TextTable(
        caption,
        List.of("column", "aspect", "p_value", "change"),
        shifts.stream()
            .map(
                own ->
                    List.of(
                        name(own), own.aspect().toString(), shown(own.pValue()), own.description()))
            .toList());
  }

  private static BufferedImage chart(Shift shift) {
    List<Shift.Bin> bins =
        shift.bins().stream().filter(bin -> bin.before() + bin.now() > 0).toList();
    Named<double[]> shares =
        Named.of("at the fit", bins.stream().mapToDouble(Shift.Bin::before).toArray())
            .with("batch", bins.stream().mapToDouble(Shift.Bin::now).toArray());
    return new BarChart(axis(shift), "share", bins.stream().map(Shift.Bin::name).toList(), shares)
        .draw(ChartStyle.SMALL_WIDTH, ChartStyle.SMALL_HEIGHT, BarChart.MOST_BARS);
  }

  private static String name(Shift shift) {
    return shift.column().orElse("(all)");
  }

  private static String axis(Shift shift) {
    return switch (shift.aspect()) {
      case VALUES -> name(shift);
      case RELATIONS -> "surprise of " + name(shift) + ", in nats";
      case ROWS -> "log-density";
    };
  }

  private static String shown(double p) {
    return p < LEAST_SHOWN ? "<1e-15" : String.format(Locale.ROOT, "%.2g", p);
  }
}
