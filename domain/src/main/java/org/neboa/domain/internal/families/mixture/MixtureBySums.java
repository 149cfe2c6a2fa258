package org.neboa.domain.internal.families.mixture;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.training.EmLoop;

/** EM over rows in parts, from the fit to a sample. Each part sums its own expected counts. */
record MixtureBySums(BernoulliMixture family, Settings settings) implements FitsBySums.Fit {
  @Override
  public Named<Array> sums(Named<Array> parameters, Table part, Engine engine) {
    Shape cells = parameters.get("means").shape();
    try (ExpectedCounts counts = BernoulliMixture.counts(part, cells.extent(0), settings, engine)) {
      Named<Array> sums = counts.under(parameters);
      // A part with no blanks has one count of known cells for all its columns.
      Array known = sums.get("known");
      double[] each = new double[cells.size()];
      Arrays.setAll(each, cell -> known.get(cell / (each.length / known.shape().size())));
      return sums.with("known", Array.of(cells, each));
    }
  }

  @Override
  public Model fit(Table sample, long rows, UnaryOperator<Named<Array>> total, FitContext context) {
    Snapshot first = family.estimator(settings).fit(sample, context).snapshot();
    double smoothing = settings.get(BernoulliMixture.SMOOTHING);
    Named<Array> converged =
        new EmLoop(settings, context)
            .converge(
                first.arrays(),
                parameters ->
                    BernoulliMixture.maximise(total.apply(parameters), (double) rows, smoothing));
    return family.restore(first.withArrays(converged));
  }
}
