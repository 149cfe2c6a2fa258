package org.neboa.domain.internal.families.gmm;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.Refuse;

/** Rows with a weight each. */
record WeightedRows(Table rows, IntToDoubleFunction weights) {
  /** Takes any weights out of their column, scaled to average 1. Rows of weight 0 have no part. */
  static WeightedRows of(Table table, OptionalInt column) {
    if (column.isEmpty() && table.rows() > 0) {
      return new WeightedRows(table, row -> 1);
    }
    int at = column.orElse(0);
    double largest = table.known(at).max().orElse(0);
    Refuse.when(largest <= 0, "no row has a positive weight");
    // A large table keeps such rows, which add nothing to any sum.
    IntPredicate counts = row -> table.get(row, at) > 0;
    Table kept = table.isLarge() ? table : table.selectRows(Vectors.where(table.rows(), counts));
    Table rows = kept.withoutColumn(at).alignedTo(table.schema().leavingOut(at));
    double mean = kept.known(at).map(weight -> weight / largest).average().orElseThrow();
    return new WeightedRows(rows, row -> kept.get(row, at) / largest / mean);
  }

  /** One part of a table, whose weights must keep their ratio to the other parts'. */
  static WeightedRows unscaled(Table part, OptionalInt column) {
    int at = column.orElse(0);
    Table rows = column.isEmpty() ? part : part.withoutColumn(at);
    return new WeightedRows(rows, column.isEmpty() ? row -> 1 : row -> part.get(row, at));
  }

  Scales scales() {
    return Scales.of(rows, weights);
  }

  static void requireWeights(Table table, int column) {
    for (int row = 0; row < table.rows(); row++) {
      if (!(table.get(row, column) >= 0)) {
        throw new CellException(
            row, table.schema().names().get(column), "a weight is a number, 0 or more");
      }
    }
  }

  /** Some rows, each with its weight after it. */
  Array encode(Table table, int[] indices) {
    return Vectors.ofRows(
        indices.length,
        r ->
            Doubles.concat(
                table.row(indices[r]), new double[] {weights.applyAsDouble(indices[r])}));
  }

  /** The weights of a batch's rows, with 0 for those that only pad it. */
  Array weightsOf(Batches.Batch batch) {
    IntToDoubleFunction own = r -> r < batch.count() ? weights.applyAsDouble(batch.first() + r) : 0;
    return Array.vector(Vectors.of(batch.size(), own));
  }

  /** Each row's log-density times its weight. */
  double[] terms(Model model, Engine engine) {
    Scores scores = model.score(rows, engine);
    return Vectors.of(rows.rows(), row -> weights.applyAsDouble(row) * scores.logDensity(row));
  }

  /** For a large table it is taken over evenly spaced rows. */
  double meanLogDensity(Model model, Engine engine) {
    if (!rows.isLarge()) {
      return Arrays.stream(terms(model, engine)).average().orElseThrow();
    }
    int count = Table.SAMPLE_ROWS;
    int[] some = Vectors.ints(count, i -> (int) ((long) i * rows.rows() / count));
    return new WeightedRows(rows.selectRows(some), i -> weights.applyAsDouble(some[i]))
        .meanLogDensity(model, engine);
  }

  /** What {@link Scales#of} would give for rows that lie in parts, and their total weight. */
  record Moments(Scales scales, double weight) {
    private static final String ORIGIN = "origin";

    static Moments of(Table sample, UnaryOperator<Named<Array>> total) {
      // About one of its own cells, a constant column's moments are exactly 0.
      double[] origin = Vectors.of(sample.width(), i -> sample.known(i).findFirst().orElse(0));
      Named<Array> moments = total.apply(Named.of(ORIGIN, Array.vector(origin)));
      double[] centre = new double[origin.length];
      double[] scale = new double[origin.length];
      for (int i = 0; i < origin.length; i++) {
        double known = Math.max(Double.MIN_NORMAL, moments.get("known").get(i));
        double shift = moments.get("first").get(i) / known;
        double variance = moments.get("second").get(i) / known - shift * shift;
        centre[i] = origin[i] + shift;
        scale[i] = variance > 0 ? Math.sqrt(variance) : Scales.ofConstant(origin[i]);
      }
      return new Moments(new Scales(centre, scale), moments.get("weight").get(0));
    }

    static boolean areAskedFor(Named<Array> question) {
      return question.has(ORIGIN);
    }

    /** Over each column's known cells, the weighted sums of 1, d and d^2, with d = x - origin. */
    static Named<Array> sums(Named<Array> question, WeightedRows part) {
      Table rows = part.rows();
      Array origin = question.get(ORIGIN);
      double[][] sums = new double[3][rows.width()];
      double weight = 0;
      for (int row = 0; row < rows.rows(); row++) {
        double w = part.weights().applyAsDouble(row);
        weight += w;
        for (int i = 0; i < rows.width(); i++) {
          double d = rows.get(row, i) - origin.get(i);
          if (!Double.isNaN(d)) {
            sums[0][i] += w;
            sums[1][i] += w * d;
            sums[2][i] += w * d * d;
          }
        }
      }
      Named<double[]> moments = Named.of("known", sums[0]).with("first", sums[1]);
      return Named.of("weight", Array.vector(weight))
          .with(moments.with("second", sums[2]).map(Array::vector));
    }
  }
}
