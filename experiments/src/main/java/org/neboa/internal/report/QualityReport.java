package org.neboa.internal.report;

import static org.neboa.internal.report.TextTable.fixed;

import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.neboa.Quality;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Named;

/** The quality of synthetic rows as a table, as JSON and as a page. */
public final class QualityReport {
  private static final int MOST_PAIRS = 20;
  private static final int PAIRS_DRAWN = 6;
  private static final int ROWS_DRAWN = 100_000;

  private QualityReport() {}

  /**
   * A line for each kind of check. Where there is one for each column or pair, it has their mean.
   */
  public static TextTable summary(Quality quality) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(line("detector", quality.detector()));
    lists(quality).forEach((name, checks) -> means(name, checks).ifPresent(rows::add));
    nearness(quality).forEach((name, check) -> rows.add(line(name, check)));
    return new TextTable(
        "Figures run from 0 to 1. A check fails above its limit, which is the most that chance"
            + " explains. Those for columns and pairs are means.",
        List.of("check", "synthetic", "held_out", "limit", "result"),
        rows);
  }

  public static Figures figures(Quality quality) {
    Figures all =
        new Figures().withData("passes", quality.passes()).withData("verdict", quality.verdict());
    fill(all.in("detector"), quality.detector());
    nearness(quality).forEach((name, check) -> fill(all.in(name), check));
    Function<Quality.Check, Figures> named =
        check -> fill(new Figures().withData("columns", check.columns()), check);
    lists(quality).forEach((name, checks) -> all.with(name, checks.stream().map(named).toList()));
    return all;
  }

  /** The synthetic rows must have been read under the training rows' columns. */
  public static Report page(String name, Quality quality, Table train, Table synthetic) {
    Section verdict =
        new Section("Verdict", quality.verdict(), List.of(summary(quality)), List.of());
    Table real = train.spread(ROWS_DRAWN);
    Table drawn = synthetic.spread(ROWS_DRAWN);
    List<Section> sections = new ArrayList<>(List.of(verdict, columns(quality, real, drawn)));
    if (!quality.pairs().isEmpty()) {
      sections.add(pairs(quality, real, drawn));
    }
    sections.add(
        new Section(
            "What the checks mean",
            List.of(
                "Detector: how often boosted trees pick the real row, when shown a held-out row and"
                    + " a synthetic one. 0.5 is guessing.",
                "Invalid: the share of cells out of the training range, or with a fraction, a label"
                    + " or a blank that the training column never has.",
                "Leaks: the share of rows in which a column has a value that only one or two"
                    + " training subjects hold.",
                "Copies: the share of rows that equal a training row. Nearer: the share that are"
                    + " nearer to the training rows than to as many held-out rows, where 0.5 is"
                    + " ideal. Close: the share that are nearer to a training row than 95% of"
                    + " held-out rows are.",
                "These checks can show that rows leak, but not that they are safe. They are no"
                    + " guarantee of privacy."),
            List.of(),
            List.of()));
    return new Report(
        "Quality of " + name,
        "%s synthetic rows against %s training rows.".formatted(synthetic.rows(), train.rows()),
        sections);
  }

  private static Section columns(Quality quality, Table real, Table drawn) {

    List<List<String>> rows = new ArrayList<>();
    List<Picture> pictures = new ArrayList<>();
    List<Quality.Check> columns = quality.columns();
    List<Quality.Check> invalid = quality.invalid();
    for (Quality.Check check : worstFirst(columns)) {
      String name = check.columns().get(0);
      Quality.Check cells = invalid.get(columns.indexOf(check));
      rows.add(
          Stream.concat(
                  line(name, check).stream(),
                  Stream.of(
                      fixed(cells.synthetic(), 3) + (cells.passes() ? "" : " FAILS"),
                      fixed(cells.heldOut(), 3)))
              .toList());
      Table own = only(real, check);
      if (pictures.size() < ColumnCharts.MOST && own.known(0).findAny().isPresent()) {
        BufferedImage chart = ColumnCharts.draw(own, only(drawn, check), 0);
        pictures.add(
            Picture.of("Training data against synthetic samples", name, caption(check), chart));
      }
    }
    List<String> header =
        List.of(
            "column",
            "synthetic",
            "held out",
            "limit",
            "result",
            "invalid, synthetic",
            "invalid, held out");
    return new Section(
        "Columns",
        List.of(
            "Each column's distance from the training rows, worst first. Blanks count in the"
                + " distance, but are not drawn."),
        List.of(
            new TextTable(
                "Kolmogorov-Smirnov distance for numbers, and total variation for labels.",
                header,
                rows)),
        pictures);
  }

  private static Section pairs(Quality quality, Table real, Table drawn) {
    List<List<String>> rows = new ArrayList<>();
    List<Picture> pictures = new ArrayList<>();
    for (Quality.Check check : worstFirst(quality.pairs()).stream().limit(MOST_PAIRS).toList()) {
      String name = String.join(" with ", check.columns());
      rows.add(line(name, check));
      if (pictures.size() < PAIRS_DRAWN) {
        BufferedImage chart = PairChart.draw(only(real, check), only(drawn, check));
        pictures.add(
            Picture.of(
                "Too many synthetic rows (red) or too few (blue), in percent of all rows",
                name,
                caption(check),
                chart));
      }
    }
    return Section.of(
        "Pairs",
        "The worst %s of %s."
            .formatted(rows.size(), Messages.count(quality.pairs().size(), "pair")),
        new TextTable(
            "Total variation distance from the training rows, over a few groups of each column's"
                + " values.",
            List.of("pair", "synthetic", "held out", "limit", "result"),
            rows),
        pictures);
  }

  private static Table only(Table rows, Quality.Check check) {
    return rows.selectColumns(check.columns().stream().mapToInt(rows.schema()::indexOf).toArray());
  }

  private static List<Quality.Check> worstFirst(List<Quality.Check> checks) {
    return checks.stream()
        .sorted(Comparator.comparingDouble(check -> check.limit() - check.synthetic()))
        .toList();
  }

  private static String caption(Quality.Check check) {
    return "Distance %s; held-out rows get %s."
        .formatted(fixed(check.synthetic(), 3), fixed(check.heldOut(), 3));
  }

  private static Named<List<Quality.Check>> lists(Quality quality) {
    return Named.of("columns", quality.columns())
        .with("pairs", quality.pairs())
        .with("invalid", quality.invalid())
        .with("leaks", quality.leaks());
  }

  private static Named<Quality.Check> nearness(Quality quality) {
    return Named.of("copies", quality.copies())
        .with("nearer", quality.nearer())
        .with("close", quality.close());
  }

  private static List<String> line(String name, Quality.Check check) {
    return List.of(
        name,
        fixed(check.synthetic(), 3),
        fixed(check.heldOut(), 3),
        fixed(check.limit(), 3),
        check.passes() ? "ok" : "FAILS");
  }

  private static Optional<List<String>> means(String name, List<Quality.Check> checks) {
    long failed = checks.stream().filter(check -> !check.passes()).count();
    Function<ToDoubleFunction<Quality.Check>, String> mean =
        figure -> fixed(checks.stream().mapToDouble(figure).sum() / checks.size(), 3);
    String result = failed == 0 ? "ok" : "FAILS in " + failed + " of " + checks.size();
    return checks.isEmpty()
        ? Optional.empty()
        : Optional.of(
            List.of(
                name,
                mean.apply(Quality.Check::synthetic),
                mean.apply(Quality.Check::heldOut),
                "-",
                result));
  }

  private static Figures fill(Figures figures, Quality.Check check) {
    return figures
        .with("synthetic", check.synthetic())
        .with("held_out", check.heldOut())
        .with("limit", check.limit())
        .withData("passes", check.passes());
  }
}
