package org.neboa.domain.internal.families.hmm;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/**
 * A row's columns given a hidden state. They are independent: labels and bits are categorical, and
 * numbers are normal. A state's line of the array {@code emissions} has, for each column in turn,
 * its probabilities or else its mean and deviation.
 *
 * <p>Both are exponential families. With features that are 1 at a label, {@code (1, z, z^2)} for a
 * number, and 0 for a blank, {@code log f(x | k) = features(x) . theta_k}, and the M-step needs
 * only each state's sum of features.
 */
final class Emissions {
  /** Stands for log 0, which a product with a 0 feature would turn into NaN. */
  static final double IMPOSSIBLE = -1e30;

  /** The numbers in a line of {@code emissions}, and a row's features. */
  final int parameters;

  final int features;

  private final List<Column> columns;
  private final int[] firstParameter;
  private final int[] firstFeature;

  /** Of each number, which z is measured from and in. */
  private final double[] centres;

  private final double[] scales;

  private Emissions(Schema schema, double[] centres, double[] scales) {
    this.columns = schema.columns();
    this.firstParameter =
        Vectors.starts(columns.size(), i -> isNumber(i) ? 2 : columns.get(i).states());
    this.firstFeature =
        Vectors.starts(columns.size(), i -> isNumber(i) ? 3 : columns.get(i).states());
    this.parameters = firstParameter[columns.size()];
    this.features = firstFeature[columns.size()];
    this.centres = centres;
    this.scales = scales;
  }

  static Emissions of(Table rows) {
    List<double[]> known = Vectors.list(rows.width(), i -> rows.known(i).toArray());
    double[] spreads =
        Vectors.of(rows.width(), i -> Math.sqrt(StatUtils.populationVariance(known.get(i))));
    return new Emissions(
        rows.schema(),
        Vectors.of(rows.width(), i -> known.get(i).length == 0 ? 0 : StatUtils.mean(known.get(i))),
        Vectors.of(rows.width(), i -> spreads[i] > 0 ? spreads[i] : 1));
  }

  /** For a saved model, whose first state sets the origin and the units. */
  static Emissions of(Snapshot snapshot, int K) {
    int D = snapshot.schema().width();
    Emissions own = new Emissions(snapshot.schema(), new double[D], new double[D]);
    Array saved = snapshot.array("emissions", Shape.of(K, own.parameters));
    for (int i = 0; i < D; i++) {
      for (int k = K - 1; k >= 0; k--) {
        double[] line = own.of(saved, k, i);
        Refuse.when(
            own.isNumber(i) ? line[1] <= 0 : !isDistribution(line),
            "an emission's deviation is positive, and its probabilities sum to 1");
        own.centres[i] = line[0];
        own.scales[i] = line[line.length - 1];
      }
    }
    return own;
  }

  static boolean isDistribution(double[] p) {
    return Doubles.min(p) >= 0 && Math.abs(StatUtils.sum(p) - 1) < 1e-6;
  }

  boolean isNumber(int column) {
    return !columns.get(column).hasStates();
  }

  /** One column's parameters in one state. */
  double[] of(Array emissions, int state, int column) {
    int first = state * parameters + firstParameter[column];
    return Vectors.of(
        firstParameter[column + 1] - firstParameter[column], j -> emissions.get(first + j));
  }

  /** The features of the rows at some indices. A negative index has none. */
  Array features(Table rows, int[] indices) {
    Array.Builder all = new Array.Builder(DType.FLOAT64, Shape.of(indices.length, features));
    for (int k = 0; k < indices.length; k++) {
      for (int i = 0; indices[k] >= 0 && i < columns.size(); i++) {
        double x = rows.get(indices[k], i);
        int at = k * features + firstFeature[i];
        if (!Double.isNaN(x) && isNumber(i)) {
          double z = Vectors.clamp((x - centres[i]) / scales[i], -1e12, 1e12);
          all.set(at, 1);
          all.set(at + 1, z);
          all.set(at + 2, z * z);
        } else if (!Double.isNaN(x)) {
          all.set(at + (int) x, 1);
        }
      }
    }
    return all.build();
  }

  /** As {@code [K, features]}. */
  Array theta(Array emissions) {
    return byState(
        emissions.shape().extent(0),
        (k, i) -> {
          double[] own = of(emissions, k, i);
          if (!isNumber(i)) {
            return Arrays.stream(own).map(p -> Math.max(IMPOSSIBLE, Math.log(p))).toArray();
          }
          double mean = (own[0] - centres[i]) / scales[i];
          double precision = Math.pow(scales[i] / own[1], 2);
          double logUnit = Math.log(own[1] * Math.sqrt(2 * Math.PI));
          return new double[] {
            -precision * mean * mean / 2 - logUnit, precision * mean, -precision / 2
          };
        });
  }

  /**
   * The M-step, from sums {@code [K, features]}. Each state also counts {@code prior} rows that are
   * spread as all the rows are.
   *
   * @param leastScale of a deviation, as a share of its column's
   */
  Array maximise(Array sums, double prior, double leastScale) {
    return byState(
        sums.shape().extent(0),
        (k, i) -> {
          int size = firstFeature[i + 1] - firstFeature[i];
          double[] own = Vectors.of(size, j -> sums.get(k * features + firstFeature[i] + j));
          if (!isNumber(i)) {
            return smoothed(own, prior);
          }
          double mean = own[1] / (own[0] + prior);
          double variance = (own[2] + prior) / (own[0] + prior) - mean * mean;
          return new double[] {
            centres[i] + scales[i] * mean,
            scales[i] * Math.sqrt(Math.max(leastScale * leastScale, variance))
          };
        });
  }

  /** Counts as probabilities, with a prior count shared out evenly. */
  static double[] smoothed(double[] counts, double prior) {
    double total = StatUtils.sum(counts) + prior;
    return Vectors.of(counts.length, j -> (counts[j] + prior / counts.length) / total);
  }

  private Array byState(int K, BiFunction<Integer, Integer, double[]> ofColumn) {
    return Vectors.ofRows(
        K,
        k ->
            Doubles.concat(
                IntStream.range(0, columns.size())
                    .mapToObj(i -> ofColumn.apply(k, i))
                    .toArray(double[][]::new)));
  }
}
