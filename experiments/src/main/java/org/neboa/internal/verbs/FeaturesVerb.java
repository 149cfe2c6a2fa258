package org.neboa.internal.verbs;

import java.util.stream.IntStream;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;

/** For each row, the probability of each hidden unit or component: {@code h0}, {@code h1}... */
public record FeaturesVerb(int resultsPerRow) implements RowVerb {
  /** The model shows how many units it has by answering one row. */
  public static FeaturesVerb of(ModelContext model) {
    Table zeros = Table.of(model.schema(), new double[1][model.schema().width()]);
    return new FeaturesVerb(features(model, zeros).shape().size());
  }

  public static LatentFeatures latent(ModelContext model) {
    return model.as(
        LatentFeatures.class,
        "has no latent units to show; rbm, gmm, bernoulli-mixture and latent-tree do");
  }

  @Override
  public Results answer(ModelContext model, Table rows) {
    Array matrix = features(model, rows);
    Results results = new Results(rows.rows());
    IntStream.range(0, resultsPerRow)
        .forEach(i -> results.numbers("h" + i, row -> matrix.get(row * resultsPerRow + i)));
    return results;
  }

  private static Array features(ModelContext model, Table rows) {
    return latent(model).features(rows, model.engine().get());
  }
}
