package org.neboa.internal.verbs;

import java.util.OptionalInt;
import java.util.function.DoubleFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.domain.internal.monitoring.ClassCalibration;

/**
 * One column, predicted from each row's other known cells. The results are {@code prediction}, then
 * {@code low} and {@code high} for a number or {@code p_LABEL} for each label, and {@code kind}.
 *
 * @param interval the probability between low and high
 * @param asClass whether the prediction is named {@code class}, and is text whatever its labels
 */
public record PredictVerb(Schema schema, int target, double interval, boolean asClass)
    implements RowVerb {
  public static final double USUAL_INTERVAL = 0.9;

  public PredictVerb {
    ModelContext.requireShare(interval, "an interval's probability");
  }

  public PredictVerb(Schema schema, String target, double interval) {
    this(schema, schema.indexOf(target), interval, false);
  }

  public Column column() {
    return schema.columns().get(target);
  }

  @Override
  public Input input() {
    return new Input(false, false, OptionalInt.of(target));
  }

  @Override
  public int resultsPerRow() {
    return column().states() + 1;
  }

  @Override
  public Results answer(ModelContext model, Table given) {
    Binding rows = Binding.ignoring(schema, model.withPasts(given), target).requireValid();
    boolean isClass = Classifier.labelOf(model.model()).equals(OptionalInt.of(target));
    ClassCalibration calibration =
        isClass ? model.baseline().classCalibration() : ClassCalibration.NONE;
    int states = column().states();
    double[] best = new double[rows.rows()];
    double[][] details = new double[states > 0 ? states : 2][best.length];
    Kind[] kinds = new Kind[best.length];
    ObjIntConsumer<CellDistribution> summarise =
        (cell, row) -> {
          kinds[row] = cell.kind().and(calibration.kind());
          if (states == 0) {
            best[row] = cell.mean();
            details[0][row] = cell.quantile((1 - interval) / 2);
            details[1][row] = cell.quantile((1 + interval) / 2);
            return;
          }
          double[] p = calibration.apply(cell.probabilities(states));
          for (int state = 0; state < states; state++) {
            details[state][row] = p[state];
            best[row] = p[state] > p[(int) best[row]] ? state : best[row];
          }
        };
    return model.run(
        scorer -> {
          scorer.noteUnseen(rows, "each tells nothing of the " + (isClass ? "class" : "target"));
          scorer.conditionals(rows, target, summarise);
          return results(best, details).kinds(row -> kinds[row]);
        });
  }

  private Results results(double[] best, double[][] details) {
    DoubleFunction<Object> type = Results.estimates(schema, target);
    Results results =
        asClass
            ? new Results(best.length).labels("class", row -> best[row], column().stateNames())
            : new Results(best.length).add("prediction", row -> best[row], type);
    if (!column().hasStates()) {
      results.add("low", row -> details[0][row], type);
      return results.add("high", row -> details[1][row], type);
    }
    IntStream.range(0, details.length)
        .forEach(i -> results.numbers("p_" + column().spell(i), row -> details[i][row]));
    return results;
  }
}
