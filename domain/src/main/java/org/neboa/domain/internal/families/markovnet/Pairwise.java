package org.neboa.domain.internal.families.markovnet;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/**
 * A pairwise network over rows written one-hot, {@code x[n,S]}, with S the states of all columns:
 *
 * <pre>
 * -E(x) = b . x + x J x' / 2,   J = (W + W') on the blocks of the edges, and 0 elsewhere
 * </pre>
 *
 * <p>As an objective, it is the pseudo-likelihood.
 */
class Pairwise implements Objective {
  final Schema schema;
  final List<int[]> edges;

  private final int S;

  /** The index of each column's first state. The last entry is S. */
  private final int[] first;

  Pairwise(Schema schema, List<int[]> edges) {
    this.schema = schema;
    this.edges = edges;
    this.first = Vectors.starts(schema.width(), i -> schema.columns().get(i).states());
    this.S = first[schema.width()];
  }

  /** With the edges of a snapshot's network. */
  static Pairwise of(Snapshot snapshot) {
    return new Pairwise(snapshot.schema(), edges(restore(snapshot)));
  }

  static Network restore(Snapshot snapshot) {
    return NetworkModel.restore(snapshot, snapshot.schema(), false);
  }

  /** The network with these edges and every weight 0. */
  Network uncoupled() {
    Function<int[], Factor> flat =
        edge -> Factor.ofLogs(edge, new double[(int) cells(edge).count()]);
    return new Network(schema, edges.stream().map(flat).toList(), false);
  }

  List<Parameter> parameters() {
    Parameter b = new Parameter("b", Shape.of(S), (train, randomness) -> logShares(train));
    return List.of(b, Parameter.zeros("W", S, S));
  }

  private static double[] logShares(Table rows) {
    double[] counts = Doubles.concat(totals(rows));
    return Vectors.of(counts.length, i -> StrictMath.log((counts[i] + 0.5) / rows.rows()));
  }

  /** Each column's count of each state. */
  static double[][] totals(Table rows) {
    return IntStream.range(0, rows.width()).mapToObj(new Counts(rows)::of).toArray(double[][]::new);
  }

  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    double[] x = new double[Shape.of(indices.length, S).size()];
    for (int r = 0; r < indices.length; r++) {
      for (int i = 0; i < schema.width(); i++) {
        double state = rows.get(indices[r], i);
        if (!Double.isNaN(state)) {
          x[r * S + first[i] + (int) state] = 1;
        }
      }
    }
    return Array.of(Shape.of(indices.length, S), x).cast(type);
  }

  /** The learned parameters, with W turned into the symmetric couplings J. */
  Named<Tensor> coupled(Named<Tensor> learned) {
    double[] mask = new double[S * S];
    edges.forEach(edge -> cells(edge).forEach(cell -> mask[cell] = 1));
    Tensor W = learned.get("W");
    Tensor kept = W.times(Tensor.constant(Array.of(W.shape(), mask).cast(W.type())));
    return Named.of("b", learned.get("b")).with("J", kept.plus(kept.transpose()));
  }

  /** {@code -E(x)}. */
  static Tensor logMasses(Named<Tensor> p, Tensor x) {
    return x.matmul(p.get("J")).times(0.5).plus(p.get("b")).times(x).sum(1);
  }

  /**
   * Minus {@code sum_i log P(x_i | the rest)}, over the columns that are no inputs. Each column's
   * normaliser is taken relative to the logit of the row's own state, so that it cannot underflow
   * to 0.
   */
  @Override
  public Tensor loss(Named<Tensor> learned, Tensor x, Draws draws) {
    Named<Tensor> p = coupled(learned);
    int[] outputs = Inputs.outputs(schema);
    MatrixEntries owns =
        (state, k) -> first[outputs[k]] <= state && state < first[outputs[k] + 1] ? 1 : 0;
    Tensor ofColumn = Tensor.constant(Vectors.matrix(S, outputs.length, owns).cast(x.type()));
    Tensor logits = x.matmul(p.get("J")).plus(p.get("b"));
    Tensor own = logits.times(x).matmul(ofColumn).matmul(ofColumn, false, true);
    return logits.minus(own).clamp(-60, 60).exp().matmul(ofColumn).log().sum(1);
  }

  /** Draws each column in turn, given the others. */
  Tensor sweep(Named<Tensor> p, Tensor start, Draws draws) {
    List<Tensor> columns = new ArrayList<>();
    Tensor logits = start.matmul(p.get("J")).plus(p.get("b"));
    for (int i = 0; i < schema.width(); i++) {
      Tensor state = draws.categorical(logits.slice(1, first[i], first[i + 1]), 1);
      Tensor drawn = Tensor.oneHot(state, first[i + 1] - first[i], start.type());
      Tensor change = drawn.minus(start.slice(1, first[i], first[i + 1]));
      logits = logits.plus(change.matmul(p.get("J").slice(0, first[i], first[i + 1])));
      columns.add(drawn);
    }
    return Tensor.concat(1, columns);
  }

  Network network(Named<Array> learned) {
    List<Factor> factors = new ArrayList<>();
    Stream<int[]> columns = IntStream.range(0, schema.width()).mapToObj(i -> new int[] {i});
    for (int[] scope : Stream.concat(columns, edges.stream()).toList()) {
      Array weights = learned.get(scope.length == 1 ? "b" : "W");
      factors.add(Factor.ofLogs(scope, cells(scope).mapToDouble(weights::get).toArray()));
    }
    return new Network(schema, factors, false);
  }

  /** The edges of a network. For a fit to go on from it, it must be pairwise and have no zeros. */
  static List<int[]> edges(Network network) {
    for (Factor factor : network.factors()) {
      Refuse.when(
          factor.arity() > 2 || Doubles.contains(factor.logValues(), Double.NEGATIVE_INFINITY),
          "a fit can go on only from a Markov network whose tables have no zeros and at most two variables");
    }
    return network.factors().stream().filter(f -> f.arity() == 2).map(Factor::scope).toList();
  }

  /**
   * About the chi-square statistic that a weak coupling would give two columns with these {@link
   * #totals}. What each column's own weights could do instead is taken out first.
   */
  static double chiSquare(Factor pair, double[][] totals) {
    double[] a = totals[pair.variable(0)];
    double[] b = totals[pair.variable(1)];
    double n = Arrays.stream(a).sum();
    double[] ofRow = new double[a.length];
    double[] ofColumn = new double[b.length];
    double mean = 0;
    for (int cell = 0; cell < pair.size(); cell++) {
      ofRow[cell / b.length] += pair.logValue(cell) * b[cell % b.length] / n;
      ofColumn[cell % b.length] += pair.logValue(cell) * a[cell / b.length] / n;
      mean += pair.logValue(cell) * a[cell / b.length] * b[cell % b.length] / n / n;
    }
    double sum = 0;
    for (int cell = 0; cell < pair.size(); cell++) {
      double own = pair.logValue(cell) - ofRow[cell / b.length] - ofColumn[cell % b.length] + mean;
      sum += own * own * a[cell / b.length] * b[cell % b.length] / n;
    }
    return sum;
  }

  /** The inverse of {@link #network}, for a network with these edges. */
  Named<Array> arrays(Network network) {
    double[] b = new double[S];
    double[] W = new double[S * S];
    for (Factor factor : network.factors().stream().filter(each -> each.arity() > 0).toList()) {
      int[] places = cells(factor.scope()).toArray();
      for (int entry = 0; entry < places.length; entry++) {
        (factor.arity() == 1 ? b : W)[places[entry]] += factor.logValue(entry);
      }
    }
    return Named.of("b", Array.vector(b)).with("W", Array.of(Shape.of(S, S), W));
  }

  /** The cells of b for a column, or of W for two, with the second's state changing fastest. */
  private IntStream cells(int[] scope) {
    IntFunction<IntStream> statesOf = i -> IntStream.range(first[scope[i]], first[scope[i] + 1]);
    IntStream own = statesOf.apply(0);
    return scope.length == 1 ? own : own.flatMap(a -> statesOf.apply(1).map(b -> a * S + b));
  }
}
