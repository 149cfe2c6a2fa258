package org.neboa.domain.internal.frameworks.forests;

import java.util.function.IntToDoubleFunction;
import org.neboa.domain.internal.frameworks.tabular.columns.Partition;
import org.neboa.domain.internal.math.Vectors;

/**
 * Runs of neighbouring bins, over which a leaf's counts are spread by the marginal. Each tree's
 * runs are shifted, so that their mean is smooth (Scott 1985). A heavy bin is a run by itself, and
 * so is an outcome that is no bin.
 */
final class Blocks {
  /** Each outcome's run, by its first outcome and the one after its last. */
  final int[] from;

  final int[] to;

  /** Each outcome's share of its run. */
  final double[] shares;

  /** The width is in normal scores, and the shift is a share of it. */
  Blocks(Partition bins, int outcomes, double width, double shift) {
    this.from = Vectors.range(outcomes);
    this.to = Vectors.ints(outcomes, o -> o + 1);
    this.shares = Vectors.filled(outcomes, 1);
    IntToDoubleFunction run =
        bin ->
            bins.mass(bin) >= width / 3 ? Double.NaN : Math.floor(bins.score(bin) / width + shift);
    for (int first = 0, past = 1; first < bins.count(); first = past++) {
      while (past < bins.count() && run.applyAsDouble(past) == run.applyAsDouble(first)) {
        past++;
      }
      for (int bin = first; bin < past && past - first > 1; bin++) {
        from[bin] = first;
        to[bin] = past;
        shares[bin] = bins.mass(bin) / (bins.below(past) - bins.below(first));
      }
    }
  }
}
