package org.neboa.internal.cli;

import java.util.ArrayList;
import java.util.List;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Classifier;
import org.neboa.api.internal.binding.Binding;
import org.neboa.internal.verbs.PredictVerb;
import org.neboa.internal.verbs.ResultColumn;
import org.neboa.internal.verbs.Results;
import picocli.CommandLine.Command;

@Command(
    name = "classify",
    description = "Print each row's class and class probabilities as CSV.",
    footer =
        "%nIf the rows have labels, the error rate goes to standard error. Example:%n  neboa"
            + " classify digits.neboa --data test.csv")
final class ClassifyCommand extends RowByRowCommand {
  private long labelled;
  private long wrong;

  @Override
  void run(FittedModel model, Neboa neboa) {
    int label =
        model.as(Classifier.class, "has no classes; fit it with --label COLUMN").labelColumn();
    PredictVerb verb = new PredictVerb(model.schema(), label, PredictVerb.USUAL_INTERVAL);
    writeRows(
        verb,
        model,
        neboa,
        (rows, results) -> {
          List<ResultColumn> columns = new ArrayList<>(results.columns());
          double[] classes = columns.get(0).values();
          count(Binding.of(model.model(), rows).all().column(label), classes);
          columns.set(0, ResultColumn.labels("class", classes, verb.column().stateNames()));
          return new Results(columns);
        });
    if (labelled > 0) {
      double rate = 100.0 * wrong / labelled;
      note("Error rate: %.2f%% (%d of %d labelled rows).", rate, wrong, labelled);
    }
  }

  private void count(double[] labels, double[] classes) {
    for (int row = 0; row < labels.length; row++) {
      if (!Double.isNaN(labels[row])) {
        labelled++;
        wrong += labels[row] == classes[row] ? 0 : 1;
      }
    }
  }
}
