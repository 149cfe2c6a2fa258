package org.neboa.internal.verbs;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.IntToDoubleFunction;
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
    ModelContext.requireShare(rate, "the false-alarm rate");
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
    return addTo(new Results(rows.rows()), model, rows);
  }

  Results addTo(Results results, ModelContext model, Table rows) {
    List<Anomaly> found = find(model, rows);
    IntToDoubleFunction ifFlagged = row -> found.get(row).flagged() ? row : Double.NaN;
    return results
        .numbers("anomaly_score", row -> found.get(row).score())
        .numbers("p_value", row -> found.get(row).pValue())
        .add("flagged", row -> found.get(row).flagged() ? 1 : 0, flag -> flag == 1)
        .labels("column", ifFlagged, Lists.transform(found, own -> own.column().orElse("")))
        .labels("expected", ifFlagged, Lists.transform(found, own -> own.expected().orElse("")));
  }
}
