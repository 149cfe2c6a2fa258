package org.neboa.internal.report;

import static org.neboa.internal.report.TextTable.fixed;

import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.neboa.Quality;
import org.neboa.Quality.Check;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Named;

/** The quality of synthetic rows as a table, as JSON and as a page. */
public record QualityReport(Quality quality) {
  private static final int MOST_PAIRS = 20;
  private static final int PAIRS_DRAWN = 6;
  private static final int ROWS_DRAWN = 100_000;

  /** A line for each kind of check, with the mean where each column or pair has one. */
  public TextTable summary() {
    List<List<String>> rows = new ArrayList<>(List.of(line("detector", quality.detector())));
    Named<List<Check>> lists = lists().only(name -> !lists().get(name).isEmpty());
    lists.forEach((name, checks) -> rows.add(means(name, checks)));
    nearness().forEach((name, check) -> rows.add(line(name, check)));
    return new TextTable("", List.of("check", "synthetic", "held_out", "limit", "result"), rows);
  }

  public Figures figures() {
    Figures all = new Figures().with("passes", quality.passes()).with("verdict", quality.verdict());
    fill(all.in("detector"), quality.detector());
    nearness().forEach((name, check) -> fill(all.in(name), check));
    Function<Check, Figures> named = own -> fill(new Figures().with("columns", own.columns()), own);
    lists().forEach((name, checks) -> all.with(name, checks.stream().map(named).toList()));
    return all;
  }

  /** The synthetic rows must have been read under the training rows' columns. */
  public Report page(String name, Table train, Table synthetic) {
    Table real = train.spread(ROWS_DRAWN);
    Table drawn = synthetic.spread(ROWS_DRAWN);
    Map<String, Object> page = new HashMap<>(Map.of("title", "Quality of " + name));
    page.put("syntheticRows", synthetic.rows());
    page.put("trainingRows", train.rows());
    page.put("verdict", quality.verdict());
    page.put("summary", summary());
    page.put("columns", columns(real, drawn));
    page.put("pairs", quality.pairs().isEmpty() ? false : pairs(real, drawn));
    return new Report("quality", page);
  }

  private Map<String, Object> columns(Table real, Table drawn) {
    String gallery = "Training data against synthetic samples";
    List<List<String>> rows = new ArrayList<>();
    List<Picture> pictures = new ArrayList<>();
    List<Check> columns = quality.columns();
    List<Check> invalid = quality.invalid();
    for (Check check : worstFirst(columns)) {
      Check cells = invalid.get(columns.indexOf(check));
      List<String> row = new ArrayList<>(line(name(check), check));
      row.add(fixed(cells.synthetic(), 3) + (cells.passes() ? "" : " FAILS"));
      row.add(fixed(cells.heldOut(), 3));
      rows.add(row);
      Table own = only(real, check);
      if (pictures.size() < ColumnCharts.MOST && own.known(0).findAny().isPresent()) {
        pictures.add(picture(gallery, check, ColumnCharts.column(own, only(drawn, check), 0)));
      }
    }
    List<String> header = new ArrayList<>(header("column"));
    header.addAll(List.of("invalid, synthetic", "invalid, held out"));
    return Map.of("table", new TextTable("", header, rows), "pictures", pictures);
  }

  private Map<String, Object> pairs(Table real, Table drawn) {
    String gallery = "Too many synthetic rows (red) or too few (blue), in percent of all rows";
    List<List<String>> rows = new ArrayList<>();
    List<Picture> pictures = new ArrayList<>();
    for (Check pair : worstFirst(quality.pairs()).stream().limit(MOST_PAIRS).toList()) {
      rows.add(line(name(pair), pair));
      if (pictures.size() < PAIRS_DRAWN) {
        pictures.add(
            picture(gallery, pair, ColumnCharts.pair(only(real, pair), only(drawn, pair))));
      }
    }
    TextTable table = new TextTable("", header("pair"), rows);
    String all = Messages.count(quality.pairs().size(), "pair");
    return Map.of("shown", rows.size(), "all", all, "table", table, "pictures", pictures);
  }

  private Named<List<Check>> lists() {
    Named<List<Check>> all =
        Named.of("columns", quality.columns())
            .with("pairs", quality.pairs())
            .with("invalid", quality.invalid())
            .with("leaks", quality.leaks());
    return quality.summaries().isEmpty() ? all : all.with("summaries", quality.summaries());
  }

  private Named<Check> nearness() {
    Named<Check> copies = Named.of("copies", quality.copies());
    return copies.with("nearer", quality.nearer()).with("close", quality.close());
  }

  private static Table only(Table rows, Check check) {
    return rows.selectColumns(check.columns().stream().mapToInt(rows.schema()::indexOf).toArray());
  }

  private static List<Check> worstFirst(List<Check> checks) {
    Comparator<Check> byRoom = Comparator.comparingDouble(own -> own.limit() - own.synthetic());
    return checks.stream().sorted(byRoom).toList();
  }

  private static String name(Check check) {
    return String.join(" with ", check.columns());
  }

  private static Picture picture(String gallery, Check check, BufferedImage chart) {
    String caption = "Distance " + fixed(check.synthetic(), 3) + "; held-out rows get ";
    return Picture.of(gallery, name(check), caption + fixed(check.heldOut(), 3) + ".", chart);
  }

  private static List<String> header(String subject) {
    return List.of(subject, "synthetic", "held out", "limit", "result");
  }

  private static List<String> line(String name, Check check) {
    String result = check.passes() ? "ok" : "FAILS";
    String limit = fixed(check.limit(), 3);
    return List.of(name, fixed(check.synthetic(), 3), fixed(check.heldOut(), 3), limit, result);
  }

  private static List<String> means(String name, List<Check> checks) {
    long failed = checks.stream().filter(check -> !check.passes()).count();
    double synthetic = checks.stream().mapToDouble(Check::synthetic).average().orElseThrow();
    double heldOut = checks.stream().mapToDouble(Check::heldOut).average().orElseThrow();
    String result = failed == 0 ? "ok" : "FAILS in " + failed + " of " + checks.size();
    return List.of(name, fixed(synthetic, 3), fixed(heldOut, 3), "-", result);
  }

  private static Figures fill(Figures figures, Check check) {
    figures.with("synthetic", check.synthetic()).with("held_out", check.heldOut());
    return figures.with("limit", check.limit()).with("passes", check.passes());
  }
}
