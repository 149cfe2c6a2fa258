package org.neboa.internal.experiment;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.MeanField;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.evaluation.BitConditionals;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.internal.config.Yaml;
import org.neboa.internal.report.LineChart;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Section;
import org.neboa.internal.report.TextTable;

/** From the RBM to NADE: an RBM's mean-field conditionals against its enumerated, exact ones. */
record MeanFieldStudy(String data, CrossValidation.Fold rows, int hidden, List<Integer> iterations)
    implements Study {
  private static final Setting<Integer> HIDDEN = Setting.integer("hidden", 1, 1000, "");
  private static final Setting<Integer> ITERATIONS = Setting.integer("iterations", 1, 1000, "");
  private static final int MOST_COLUMNS = 20;
  private static final int TEST_ROWS = 1000;

  static Function<List<DataSet>, Study> of(Yaml item, List<String> names) {
    item.allowing(List.of("study", "data", HIDDEN.name(), ITERATIONS.name()));
    String name = item.get("data").parsed(text -> ModelPlan.among(text, names));
    int hidden = item.get(HIDDEN.name()).as(HIDDEN);
    List<Integer> iterations = Study.values(item, ITERATIONS);
    return read -> {
      CrossValidation.Fold part = read.get(names.indexOf(name)).firstFold();
      boolean areBits = part.train().schema().allAre(Column.Type.BINARY);
      boolean hasBlanks = part.train().hasBlanks() || part.test().hasBlanks();
      if (part.train().width() > MOST_COLUMNS || !areBits || hasBlanks) {
        throw item.get("data")
            .fault("exact conditionals need complete rows of at most " + MOST_COLUMNS + " bits");
      }
      return new MeanFieldStudy(name, part, hidden, iterations);
    };
  }

  @Override
  public String title() {
    return "Mean-field conditionals against exact ones";
  }

  @Override
  public String identity() {
    return Workspace.key(this, rows.train(), rows.validation().map(Workspace::key), rows.test());
  }

  @Override
  public Section run(Neboa neboa) {
    FitOptions options = FitOptions.of(Settings.of("hidden", hidden)).withoutPercentiles();
    options = rows.validation().map(options::withValidation).orElse(options);
    FittedModel rbm = neboa.fit("rbm", options, rows.train());
    Table test = rows.test().spread(TEST_ROWS);
    BitConditionals exact = BitConditionals.exact(rbm.model(), test, neboa.engine());
    MeanField field = rbm.as(MeanField.class, "has no mean field");
    List<List<String>> lines = new ArrayList<>();
    List<Double> errors = new ArrayList<>();
    LineChart oneRow =
        new LineChart("column", "P(1 | earlier columns)").line("exact", exact.ofFirstRow());
    for (int count : iterations) {
      BitConditionals approximate =
          new BitConditionals(test, field.conditionals(test, count, neboa.engine()));
      double error = approximate.meanAbsoluteError(exact);
      errors.add(error);
      String name = Messages.count(count, "iteration");
      String product = TextTable.fixed(approximate.meanLogDensity(), 3);
      lines.add(List.of(name, TextTable.fixed(error, 4), product));
      if (count == iterations.get(0) || count == iterations.get(iterations.size() - 1)) {
        oneRow.line(name, approximate.ofFirstRow());
      }
    }
    lines.add(List.of("Exact", "", TextTable.fixed(exact.meanLogDensity(), 3)));
    LineChart chart = new LineChart("iterations", "mean absolute error");
    chart.line("mean field", iterations, errors);
    String method =
        "An RBM of %s hidden units was fitted to %s. One iteration from zero is the tied NADE with the same weights.";
    String caption = "Over " + Messages.count(test.rows(), "test row") + ".";
    List<String> header =
        List.of("Conditionals", "Mean absolute error", "Log-density of their product");
    TextTable table = new TextTable(caption, header, lines);
    Picture mean = Picture.of("Conditionals", "Error", "The mean over all cells.", chart.draw());
    Picture first = Picture.of("Conditionals", "One row", "The first test row.", oneRow.draw());
    return Section.of(title(), method.formatted(hidden, data), table, List.of(mean, first));
  }
}
