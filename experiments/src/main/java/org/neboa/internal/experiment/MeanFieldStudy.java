package org.neboa.internal.experiment;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.MeanField;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.internal.config.Yaml;
import org.neboa.internal.report.LineChart;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Section;
import org.neboa.internal.report.TextTable;

/**
 * From the RBM to NADE: an RBM's mean-field conditionals against its exact ones, by enumeration.
 */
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
      if (part.train().width() > MOST_COLUMNS
          || !part.train().schema().allAre(Column.Type.BINARY)
          || part.train().hasBlanks()
          || part.test().hasBlanks()) {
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
    return this
        + DataSet.identity(rows.train())
        + rows.validation().map(DataSet::identity)
        + DataSet.identity(rows.test());
  }

  @Override
  public Section run(Neboa neboa) {
    FitOptions options = FitOptions.of(Settings.of("hidden", hidden)).withoutPercentiles();
    FittedModel rbm =
        neboa.fit(
            "rbm", rows.validation().map(options::withValidation).orElse(options), rows.train());
    Table test = rows.test().spread(TEST_ROWS);
    double[] exact = exactConditionals(rbm, test);
    double[] cells = test.toArray().toDoubles();
    List<List<String>> lines = new ArrayList<>();
    List<Double> errors = new ArrayList<>();
    LineChart oneRow =
        new LineChart("column", "P(1 | earlier columns)")
            .line("exact", Arrays.stream(exact, 0, test.width()).boxed().toList());
    for (int count : iterations) {
      double[] approximate =
          rbm.as(MeanField.class, "has no mean field")
              .conditionals(test, count, neboa.engine())
              .toDoubles();
      double error =
          IntStream.range(0, exact.length)
              .mapToDouble(i -> Math.abs(approximate[i] - exact[i]))
              .sum();
      errors.add(error / exact.length);
      String name = Messages.count(count, "iteration");
      String product = TextTable.fixed(logLikelihood(approximate, cells) / test.rows(), 3);
      lines.add(List.of(name, TextTable.fixed(error / exact.length, 4), product));
      if (count == iterations.get(0) || count == iterations.get(iterations.size() - 1)) {
        oneRow.line(name, Arrays.stream(approximate, 0, test.width()).boxed().toList());
      }
    }
    lines.add(List.of("Exact", "", TextTable.fixed(logLikelihood(exact, cells) / test.rows(), 3)));
    LineChart byIterations =
        new LineChart("iterations", "mean absolute error").line("mean field", iterations, errors);
    return Section.of(
        title(),
        "An RBM of %s hidden units was fitted to %s. One iteration from zero is the tied NADE with the same weights."
            .formatted(hidden, data),
        new TextTable(
            "Over " + Messages.count(test.rows(), "test row") + ".",
            List.of("Conditionals", "Mean absolute error", "Log-density of their product"),
            lines),
        List.of(
            Picture.of("Conditionals", "Error", "The mean over all cells.", byIterations.draw()),
            Picture.of("Conditionals", "One row", "The first test row.", oneRow.draw())));
  }

  /**
   * In a binary tree of prefixes, node k has the children 2k and 2k + 1, and the leaves are whole
   * rows.
   */
  static double[] exactConditionals(FittedModel model, Table rows) {
    int width = rows.width();
    int leaves = 1 << width;
    Table.Builder every = new Table.Builder(model.schema(), leaves);
    for (int leaf = 0; leaf < leaves; leaf++) {
      int bits = leaf;
      every.add(
          IntStream.range(0, width).mapToDouble(i -> (bits >> (width - 1 - i)) & 1).toArray());
    }
    Scores scores = model.score(every.build());
    double[] mass = new double[2 * leaves];
    for (int node = mass.length - 1; node > 0; node--) {
      mass[node] =
          node >= leaves
              ? Math.exp(scores.logDensity(node - leaves))
              : mass[2 * node] + mass[2 * node + 1];
    }
    double[] conditionals = new double[rows.rows() * width];
    for (int row = 0; row < rows.rows(); row++) {
      int node = 1;
      for (int i = 0; i < width; i++) {
        conditionals[row * width + i] = mass[2 * node + 1] / mass[node];
        node = 2 * node + (int) rows.get(row, i);
      }
    }
    return conditionals;
  }

  private static double logLikelihood(double[] conditionals, double[] cells) {
    return IntStream.range(0, cells.length)
        .mapToDouble(i -> Math.log(cells[i] == 1 ? conditionals[i] : 1 - conditionals[i]))
        .sum();
  }
}
