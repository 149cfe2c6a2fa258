package org.neboa.internal.verbs;

import com.google.common.collect.ImmutableMap;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.Interval;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;

/** A query's answer as named fields, for the command and the service alike. */
public final class QueryFields {
  private static final List<Double> QUANTILES = List.of(0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99);

  private QueryFields() {}

  /** The fields {@code probability}, {@code low}, {@code high} and {@code kind}. */
  public static Map<String, Object> of(Figure p) {
    Interval ends = p.interval().orElse(new Interval(p.value(), p.value()));
    return ImmutableMap.of(
        "probability", p.value(),
        "low", ends.low(),
        "high", ends.high(),
        "kind", p.kind().toString());
  }

  /**
   * The fields {@code column}, a number's {@code mean}, {@code kind} and, as a map, either {@code
   * quantiles} or the labels' {@code probabilities}, the largest first.
   */
  public static Map<String, Object> of(Schema schema, String name, CellDistribution cell) {
    int index = schema.indexOf(name);
    Column column = schema.columns().get(index);
    DoubleFunction<Object> estimate = Results.estimates(schema, index);
    Map<String, Object> fields = new LinkedHashMap<>(Map.of("column", column.name()));
    Map<String, Object> entries = new LinkedHashMap<>();
    if (column.hasStates()) {
      double[] p = cell.probabilities(column.states());
      IntStream.range(0, p.length)
          .boxed()
          .sorted(Comparator.comparingDouble(state -> -p[state]))
          .forEach(state -> entries.put(column.spell(state), p[state]));
    } else {
      fields.put("mean", estimate.apply(cell.mean()));
      QUANTILES.forEach(q -> entries.put(Messages.number(q), estimate.apply(cell.quantile(q))));
    }
    fields.put("kind", cell.kind().toString());
    fields.put(column.hasStates() ? "probabilities" : "quantiles", entries);
    return fields;
  }
}
