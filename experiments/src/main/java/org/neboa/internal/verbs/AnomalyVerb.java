package org.neboa.internal.verbs;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.neboa.api.Anomaly;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.domain.internal.monitoring.AnomalyDetector;

/**
 * How strange each row is and, for a flagged row, which column is to blame.
 *
 * @param rate the share of ordinary rows that are flagged
 */
public record AnomalyVerb(double rate) implements RowVerb {
  public static final double USUAL_RATE = 0.01;

  public AnomalyVerb {
    Shares.require(rate, "the false-alarm rate");
  }

  public List<Anomaly> find(ModelContext model, Table rows) {
    Binding bound = Binding.of(model.schema(), rows);
    return model.run(scorer -> new AnomalyDetector(model.baseline(), scorer).find(bound, rate));
  }

  @Override
  public Input input() {
    return Input.ANY_NUMBERS;
  }

  @Override
  public Results answer(ModelContext model, Table rows) {
    List<Anomaly> found = find(model, rows);
    return new Results(
        List.of(
            ResultColumn.numbers(
                "anomaly_score", found.stream().mapToDouble(Anomaly::score).toArray()),
            ResultColumn.numbers("p_value", found.stream().mapToDouble(Anomaly::pValue).toArray()),
            ResultColumn.flags(
                "flagged", found.stream().mapToDouble(row -> row.flagged() ? 1 : 0).toArray()),
            texts("column", found, Anomaly::column),
            texts("expected", found, Anomaly::expected)));
  }

  private static ResultColumn texts(
      String name, List<Anomaly> found, Function<Anomaly, Optional<String>> text) {
    List<String> texts = new ArrayList<>();
    double[] values = Results.values(found.size(), row -> Double.NaN);
    for (int row = 0; row < values.length; row++) {
      Optional<String> own = text.apply(found.get(row));
      if (own.isPresent()) {
        values[row] = texts.size();
        texts.add(own.get());
      }
    }
    return ResultColumn.labels(name, values, texts);
  }
}
