package org.neboa.domain.internal.frameworks.factorised;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.hipparchus.special.Gamma;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.domain.internal.inference.networks.Potential;
import org.neboa.domain.internal.math.Vectors;

/** Counts how often states come together in a table, and scores structures by those counts. */
public final class Counts {
  private static final int BLANK = -1;

  private final Table table;

  /** Each column's cells once it is counted, for a search that counts many times. */
  private final Map<Integer, int[]> cells = new HashMap<>();

  private final int[] states;

  public Counts(Table rows) {
    this.table = rows;
    this.states = rows.schema().columns().stream().mapToInt(Column::states).toArray();
  }

  /** Of a table over these variables. */
  public double entries(int... scope) {
    return Potential.entries(states, scope);
  }

  /** Counts, the last variable changing fastest, over the rows in which none of them is blank. */
  public double[] of(int... scope) {
    if (table.isLarge()) {
      return inOnePass(List.of(scope))[0];
    }
    int[] entries = new int[table.rows()];
    for (int variable : scope) {
      int[] column =
          cells.computeIfAbsent(
              variable, i -> Arrays.stream(table.column(i)).mapToInt(Counts::state).toArray());
      int count = states[variable];
      for (int row = 0; row < entries.length; row++) {
        entries[row] =
            (entries[row] | column[row]) < 0 ? BLANK : entries[row] * count + column[row];
      }
    }
    double[] counts = new double[(int) entries(scope)];
    for (int entry : entries) {
      if (entry != BLANK) {
        counts[entry]++;
      }
    }
    return counts;
  }

  /** The counts {@link #of} each scope. */
  public double[][] inOnePass(List<int[]> scopes) {
    double[][] counts = new double[scopes.size()][];
    Arrays.setAll(counts, i -> new double[(int) entries(scopes.get(i))]);
    for (int row = 0; row < table.rows(); row++) {
      for (int i = 0; i < counts.length; i++) {
        int entry = 0;
        for (int variable : scopes.get(i)) {
          int state = state(table.get(row, variable));
          entry = (entry | state) < 0 ? BLANK : entry * states[variable] + state;
        }
        if (entry != BLANK) {
          counts[i][entry]++;
        }
      }
    }
    return counts;
  }

  private static int state(double cell) {
    return Double.isNaN(cell) ? BLANK : (int) cell;
  }

  /** A variable's term of BIC, given its parents. */
  public double bic(int child, int[] parents) {
    double penalty = StrictMath.log(table.rows()) / 2 * entries(parents) * (states[child] - 1);
    return logLikelihood(of(Ints.concat(parents, new int[] {child})), states[child]) - penalty;
  }

  /** The same for the marginal likelihood, under a Dirichlet prior spread evenly over the table. */
  public double bdeu(int child, int[] parents, double sampleSize) {
    double[] counts = of(Ints.concat(parents, new int[] {child}));
    double prior = sampleSize / counts.length;
    double sum = 0;
    for (int first = 0; first < counts.length; first += states[child]) {
      double total = 0;
      for (int entry = first; entry < first + states[child]; entry++) {
        sum += logRising(prior, counts[entry]);
        total += counts[entry];
      }
      sum -= logRising(prior * states[child], total);
    }
    return sum;
  }

  /** The log of {@code x (x + 1) ... (x + n - 1)}. */
  private static double logRising(double x, double n) {
    return n == 0 ? 0 : Gamma.logGamma(x + n) - Gamma.logGamma(x);
  }

  /**
   * The tree of greatest mutual information (Chow and Liu 1968), grown from variable 0; on a tie,
   * the earlier variable wins. Each edge is a parent and then its child.
   */
  public List<int[]> tree() {
    List<int[]> edges = new ArrayList<>();
    double[] best = Vectors.filled(states.length, Double.NEGATIVE_INFINITY);
    int[] parent = new int[states.length];
    BitSet outside = new BitSet();
    outside.set(1, states.length);
    for (int newest = 0; !outside.isEmpty(); outside.clear(newest)) {
      for (int variable : outside.stream().toArray()) {
        double information = information(newest, variable);
        if (information > best[variable]) {
          best[variable] = information;
          parent[variable] = newest;
        }
      }
      newest = outside.stream().reduce((a, b) -> best[b] > best[a] ? b : a).orElseThrow();
      edges.add(new int[] {parent[newest], newest});
    }
    return edges;
  }

  /** Mutual information times the rows that know both cells, so a seldom seen pair counts less. */
  private double information(int a, int b) {
    double[] joint = of(a, b);
    double[] alone = new double[states[b]];
    IntStream.range(0, joint.length).forEach(entry -> alone[entry % alone.length] += joint[entry]);
    return logLikelihood(joint, states[b]) - logLikelihood(alone, states[b]);
  }

  private static double logLikelihood(double[] counts, int states) {
    double sum = 0;
    for (int first = 0; first < counts.length; first += states) {
      double total = 0;
      for (int entry = first; entry < first + states; entry++) {
        total += counts[entry];
      }
      for (int entry = first; entry < first + states; entry++) {
        sum += counts[entry] == 0 ? 0 : counts[entry] * StrictMath.log(counts[entry] / total);
      }
    }
    return sum;
  }
}
