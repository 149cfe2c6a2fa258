package org.neboa.internal.cli.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Classifier;
import picocli.CommandLine.Command;

@Command(
    name = "classify",
    description = "Print each row's class and class probabilities as CSV.",
    footer =
        "%nIf the rows have labels, the error rate goes to standard error. Example:%n  neboa classify digits.neboa --data test.csv")
final class ClassifyCommand extends RowByRowCommand {
  private long labelled;
  private long wrong;

  @Override
  void run(FittedModel model, Neboa neboa) {
    int label =
        model.as(Classifier.class, "has no classes; fit it with --label COLUMN").labelColumn();
    resultsPerRow = model.schema().columns().get(label).states();
    writeRows(model, neboa, rows -> outputs(model.classify(rows)));
    if (labelled > 0) {
      double rate = 100.0 * wrong / labelled;
      note("Error rate: %.2f%% (%d of %d labelled rows).", rate, wrong, labelled);
    }
  }

  private List<OutputColumn> outputs(Classifier.Prediction prediction) {
    long known = prediction.truth().stream().filter(Optional::isPresent).count();
    labelled += known;
    wrong += Math.round(prediction.errorRate().orElse(0) * (double) known);
    List<OutputColumn> outputs = new ArrayList<>();
    outputs.add(new OutputColumn("class", prediction::classOf));
    outputs.addAll(columnsOf(prediction.probabilities(), c -> "p_" + prediction.label().spell(c)));
    outputs.add(new OutputColumn("kind", row -> prediction.kind()));
    return outputs;
  }
}
