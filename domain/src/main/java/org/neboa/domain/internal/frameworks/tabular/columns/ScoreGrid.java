package org.neboa.domain.internal.frameworks.tabular.columns;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.RankedBits;
import org.neboa.domain.internal.math.Vectors;

/**
 * The integers that finely spaced normal scores fall on, and the frequent ones. Looking a score up
 * here is far quicker than inverting the marginal. A place is an index among these integers.
 */
final class ScoreGrid {
  /** Scores are tabulated this far to each side, with this many steps to a unit. */
  private static final int REACH = 6;

  private static final int STEPS = 1024;
  private static final int LAST = 2 * REACH * STEPS;

  private final double[] integers;
  private final int[] placeOfStep;
  final int[] placeOfFrequent;

  ScoreGrid(NormalScores scores, double[] frequent) {
    double[] ofStep = new double[LAST + 1];
    double end = Double.NEGATIVE_INFINITY;
    for (int step = 0; step <= LAST; step++) {
      double z = (double) step / STEPS - REACH;
      ofStep[step] = z < end ? ofStep[step - 1] : scores.integerAt(z);
      // An integer that has two steps may have many more, which need no search.
      if (z >= end && step > 0 && ofStep[step] == ofStep[step - 1]) {
        end = scores.start(ofStep[step] + 1);
      }
    }
    double[] all = new ValueCounts(Arrays.stream(Doubles.concat(ofStep, frequent))).values;
    this.integers = all;
    this.placeOfStep = Vectors.ints(LAST + 1, step -> Vectors.countBelow(all, ofStep[step]));
    this.placeOfFrequent = Vectors.ints(frequent.length, i -> Vectors.countBelow(all, frequent[i]));
  }

  int placeOf(double z) {
    return placeOfStep[Math.max(0, Math.min(LAST, (int) (z * STEPS + (REACH * STEPS + 0.5))))];
  }

  double integerNear(double z) {
    return integers[placeOf(z)];
  }

  /** Visits the integers at some places in ascending order, each once with all its weight. */
  void forEach(int[] places, double[] weights, int count, Variable.PointVisitor visitor) {
    RankedBits distinct = new RankedBits(places, count, integers.length);
    int[] ascending = new int[distinct.size()];
    double[] sums = new double[ascending.length];
    for (int i = 0; i < count; i++) {
      int rank = distinct.countBelow(places[i]);
      ascending[rank] = places[i];
      sums[rank] += weights[i];
    }
    for (int rank = 0; rank < sums.length; rank++) {
      visitor.visit(integers[ascending[rank]], sums[rank]);
    }
  }
}
