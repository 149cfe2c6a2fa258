package org.neboa.internal.cli.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.Prediction;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.internal.monitoring.AnyValues;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "predict",
    description =
        "Predict any column from the others: a label's probabilities, or a number's mean and interval.",
    footer =
        "%nThe other cells may be blank, and the file need not have the target. Example:%n  neboa predict m.neboa --data new.csv --target income --keep")
final class PredictCommand extends RowByRowCommand {
  @Option(
      names = "--target",
      required = true,
      paramLabel = "COLUMN",
      description = "The column to predict.")
  private String target;

  @Option(
      names = "--interval",
      paramLabel = "P",
      description = "For a number, the probability between low and high (default: 0.9).")
  private double interval = 0.9;

  @Override
  void run(FittedModel model, Neboa neboa) {
    Schema schema = model.schema();
    int index = schema.indexOf(target);
    // The file's own targets are not used, so none of them may stop it.
    Column lenient = AnyValues.lenient(schema).columns().get(index);
    Schema wanted = schema.map(column -> column.name().equals(lenient.name()) ? lenient : column);
    resultsPerRow = schema.columns().get(index).states();
    writeRows(
        reader -> reader.forModel(wanted, OptionalInt.of(index)),
        neboa,
        rows -> outputs(schema, index, model.predict(rows, target, interval)));
  }

  private static List<OutputColumn> outputs(Schema schema, int index, List<Prediction> each) {
    Column column = schema.columns().get(index);
    DoubleFunction<Object> cell =
        value ->
            column.hasStates() || column.notation().time().isPresent()
                ? Cell.of(schema, index, column.hasStates() ? value : Math.rint(value))
                : (Object) value;
    List<OutputColumn> outputs = new ArrayList<>();
    outputs.add(new OutputColumn("prediction", row -> cell.apply(each.get(row).value())));
    if (column.hasStates()) {
      IntStream.range(0, column.states())
          .mapToObj(
              i -> new OutputColumn("p_" + column.spell(i), row -> each.get(row).probability(i)))
          .forEach(outputs::add);
    } else {
      outputs.add(
          new OutputColumn("low", row -> cell.apply(each.get(row).interval().orElseThrow().low())));
      outputs.add(
          new OutputColumn(
              "high", row -> cell.apply(each.get(row).interval().orElseThrow().high())));
    }
    outputs.add(new OutputColumn("kind", row -> each.get(row).kind()));
    return outputs;
  }
}
