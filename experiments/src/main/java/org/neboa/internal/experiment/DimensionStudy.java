package org.neboa.internal.experiment;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.FitOptions;
import org.neboa.Neboa;
import org.neboa.api.Evaluation;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.evaluation.SineChain;
import org.neboa.internal.config.Yaml;
import org.neboa.internal.report.LineChart;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Section;
import org.neboa.internal.report.TextTable;

/** The curse of dimensionality: each family's distance from a known density, by table size. */
record DimensionStudy(List<Integer> columns, List<Integer> rows) implements Study {
  private static final Setting<Integer> COLUMNS = Setting.integer("columns", 1, 100, "");
  private static final Setting<Integer> ROWS = Setting.integer("rows", 20, 100_000, "");
  private static final Named<Settings> FAMILIES =
      Named.of("kde", Settings.of("bandwidth", "cv"))
          .with("gmm", Settings.defaults())
          .with("rnade", Settings.defaults());
  private static final int TEST_ROWS = 2000;

  static DimensionStudy of(Yaml item) {
    item.allowing(List.of("study", COLUMNS.name(), ROWS.name()));
    return new DimensionStudy(Study.values(item, COLUMNS), Study.values(item, ROWS));
  }

  @Override
  public String title() {
    return "The curse of dimensionality";
  }

  @Override
  public Section run(Neboa neboa) {
    int most = rows.get(rows.size() - 1);
    int middle = columns.get(columns.size() / 2);
    ListMultimap<String, Double> byWidth = ArrayListMultimap.create();
    ListMultimap<String, Double> byCount = ArrayListMultimap.create();
    List<List<String>> lines = new ArrayList<>();
    for (int width : columns) {
      Randomness randomness = Randomness.of(neboa.configuration().seed()).branch(width);
      Table test = SineChain.draw(TEST_ROWS, width, randomness.branch("test"));
      for (int count : rows) {
        Table train = SineChain.draw(count, width, randomness.branch("train"));
        List<String> line = new ArrayList<>(List.of(train.toString()));
        for (String family : FAMILIES.names()) {
          FitOptions options = FitOptions.of(FAMILIES.get(family)).withoutPercentiles();
          Evaluation kl = SineChain.divergence(test, neboa.fit(family, options, train).score(test));
          if (count == most) {
            byWidth.put(family, kl.meanLogDensity());
          }
          if (width == middle) {
            byCount.put(family, kl.meanLogDensity());
          }
          String error = TextTable.fixed(kl.stdError().orElse(Double.NaN), 3);
          line.add(TextTable.fixed(kl.meanLogDensity(), 3) + " \u00b1 " + error);
        }
        lines.add(line);
      }
    }
    LineChart byColumns = new LineChart("columns", "KL divergence");
    LineChart byRows = new LineChart("training rows", "KL divergence").logarithmicX();
    for (String family : FAMILIES.names()) {
      byColumns.line(family, columns, byWidth.get(family));
      byRows.line(family, rows, byCount.get(family));
    }
    String method =
        "The first column is standard normal, and each later one is sin(2x) of the one before, plus normal noise of standard deviation %s. No family here holds that density exactly. The kernel's bandwidth is cross-validated; the others have their defaults."
            .formatted(SineChain.NOISE);
    String caption =
        "The KL divergence from the truth, in nats, over %s new rows, with its standard error. Lower is better."
            .formatted(TEST_ROWS);
    List<String> header =
        Stream.concat(Stream.of("Training table"), FAMILIES.names().stream()).toList();
    String inColumns = "In " + Messages.count(middle, "column") + ".";
    List<Picture> pictures =
        List.of(
            Picture.of("Error", "By dimension", "From " + most + " rows.", byColumns.draw()),
            Picture.of("Error", "By sample size", inColumns, byRows.draw()));
    return Section.of(title(), method, new TextTable(caption, header, lines), pictures);
  }
}
