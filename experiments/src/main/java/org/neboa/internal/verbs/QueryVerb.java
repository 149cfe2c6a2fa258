package org.neboa.internal.verbs;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.conditioning.ConditionalDistribution;
import org.neboa.domain.internal.conditioning.Region;

/** An event's probability or a column's distribution, among the rows that meet some conditions. */
public final class QueryVerb {
  private static final double[] QUANTILES = {0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99};

  final Region region;
  private final ModelContext model;
  private final List<String> given;

  public QueryVerb(ModelContext model, List<String> given) {
    this.model = model;
    this.given = given;
    this.region = Conditions.parse(given, model.schema());
  }

  public Figure probability(List<String> event) {
    Region wanted = Conditions.parse(event, model.schema());
    return answer(model.seed(), rows -> rows.probability(wanted));
  }

  public CellDistribution distribution(String column) {
    int index = model.schema().indexOf(column);
    return answer(model.seed(), rows -> rows.column(index));
  }

  /** The fields {@code probability}, {@code low}, {@code high} and {@code kind}. */
  public static Map<String, Object> fields(Figure p) {
    Interval interval = p.interval().orElse(new Interval(p.value(), p.value()));
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("probability", p.value());
    fields.put("low", interval.low());
    fields.put("high", interval.high());
    fields.put("kind", p.kind().toString());
    return fields;
  }

  /**
   * The fields {@code column}, a number's {@code mean}, {@code kind} and, as a map, either {@code
   * quantiles} or the labels' {@code probabilities}, the largest first.
   */
  public Map<String, Object> fields(String name, CellDistribution cell) {
    int index = model.schema().indexOf(name);
    Column column = model.schema().columns().get(index);
    DoubleFunction<Object> estimate = Results.estimates(model.schema(), index);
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
      Arrays.stream(QUANTILES)
          .forEach(q -> entries.put(Messages.number(q), estimate.apply(cell.quantile(q))));
    }
    fields.put("kind", cell.kind().toString());
    fields.put(column.hasStates() ? "probabilities" : "quantiles", entries);
    return fields;
  }

  <T> T answer(long seed, Function<ConditionalDistribution, T> work) {
    try {
      return model.run(scorer -> work.apply(scorer.conditioning().given(region, seed)));
    } catch (InputException fault) {
      throw given.isEmpty() ? fault : fault.at("given " + String.join(" and ", given));
    }
  }
}
