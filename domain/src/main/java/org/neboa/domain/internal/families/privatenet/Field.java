package org.neboa.domain.internal.families.privatenet;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Schema;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.domain.internal.inference.networks.ExactInference;
import org.neboa.domain.internal.inference.networks.Potential;
import org.neboa.domain.internal.inference.networks.Triangulation;
import org.neboa.domain.internal.math.Vectors;

/**
 * A Markov field with a factor for each measured marginal. It is fitted to their noisy counts y by
 * mirror descent on {@code sum |n mu - y|^2 / (2 sigma^2)} (McKenna, Sheldon and Miklau 2019).
 */
final class Field {
  private static final int MEGABYTES = 2000;

  /**
   * A step divides by each count plus so many deviations, which evens out the steps of common and
   * rare states.
   */
  private static final double DAMPING = 4;

  /**
   * The rows that each entry of a table gains, since a noisy count of 0 does not show that there
   * are none.
   */
  private static final double UNSEEN = 0.02;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Measurement(int factor, long[] counts, double deviation) {}

  final int[] sizes;
  private final Schema variables;
  private final double rows;
  private final List<Factor> factors = new ArrayList<>();
  private final List<Measurement> measurements = new ArrayList<>();
  private double step = 0.3;

  /** It starts with independent variables, whose states have these shares. */
  Field(Schema variables, List<double[]> shares, double rows) {
    this.variables = variables;
    this.rows = rows;
    this.sizes = Vectors.ints(shares.size(), v -> shares.get(v).length);
    IntStream.range(0, sizes.length)
        .forEach(
            v ->
                factors.add(
                    Factor.of(
                        new int[] {v}, Vectors.of(sizes[v], s -> Math.max(1, shares.get(v)[s])))));
  }

  List<int[]> scopes() {
    return factors.stream().map(Factor::scope).toList();
  }

  /** The size of its tables, if it had one more factor. */
  double entriesWith(int[] scope) {
    return Triangulation.of(sizes, Stream.concat(scopes().stream(), Stream.of(scope)).toList())
        .entries();
  }

  void add(int[] scope, long[] counts, double deviation) {
    int known = Iterables.indexOf(scopes(), own -> Arrays.equals(own, scope));
    measurements.add(new Measurement(known < 0 ? factors.size() : known, counts, deviation));
    if (known < 0) {
      factors.add(Factor.ofLogs(scope, new double[counts.length]));
    }
  }

  /**
   * Takes some steps, each kept only if it lowers the loss, and gives the field as a Bayesian
   * network.
   */
  Network fit(int steps) {
    ExactInference exact = new ExactInference(new Network(variables, factors, false), MEGABYTES);
    double[][] logs =
        exact.graph.potentials().stream().map(Potential::table).toArray(double[][]::new);
    double[][] slopes = exact.graph.noCounts();
    double loss = loss(exact, slopes);
    step = Math.max(step, 0.1);
    for (int i = 0; i < steps; i++) {
      move(logs, slopes, -step);
      double[][] next = exact.graph.noCounts();
      double tried = loss(exact, next);
      if (tried < loss) {
        loss = tried;
        slopes = next;
        step *= 1.2;
      } else {
        move(logs, slopes, step);
        step /= 2;
      }
    }
    IntStream.range(0, logs.length)
        .forEach(f -> factors.set(f, Factor.ofLogs(factors.get(f).scope(), logs[f])));
    return Triangulation.of(sizes, scopes())
        .directed(new Network(variables, factors, false), UNSEEN / rows, MEGABYTES);
  }

  private double loss(ExactInference exact, double[][] slopes) {
    double[][] expected = exact.graph.noCounts();
    exact.sum(Vectors.filled(sizes.length, Double.NaN)).addPosteriors(expected, rows);
    double finest = measurements.stream().mapToDouble(Measurement::deviation).min().orElseThrow();
    double loss = 0;
    for (Measurement own : measurements) {
      double weight = Math.pow(finest / own.deviation, 2);
      for (int i = 0; i < own.counts.length; i++) {
        double error = expected[own.factor][i] - (double) own.counts[i];
        loss += weight * error * error;
        slopes[own.factor][i] +=
            weight * error / (expected[own.factor][i] + DAMPING * own.deviation);
      }
    }
    return loss;
  }

  private static void move(double[][] logs, double[][] slopes, double by) {
    for (int f = 0; f < logs.length; f++) {
      for (int i = 0; i < logs[f].length; i++) {
        logs[f][i] += by * slopes[f][i];
      }
    }
  }
}
