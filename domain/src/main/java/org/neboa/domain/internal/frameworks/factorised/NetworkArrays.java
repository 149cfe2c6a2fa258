package org.neboa.domain.internal.frameworks.factorised;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;

/**
 * A network as a snapshot's arrays: each factor's arity, all their scopes, and all their
 * logarithms.
 */
public final class NetworkArrays {
  /** Stands for the log of 0, since a saved array is finite. */
  private static final double ZERO = -Double.MAX_VALUE;

  private NetworkArrays() {}

  public static Named<Array> of(Network network) {
    List<Factor> factors = new ArrayList<>(network.factors());
    // An array cannot be empty, so a network with no factors gets a uniform one.
    if (factors.stream().allMatch(factor -> factor.arity() == 0)) {
      factors.add(Factor.ofLogs(new int[] {0}, new double[network.states(0)]));
    }
    DoubleStream logs = factors.stream().map(Factor::logValues).flatMapToDouble(Arrays::stream);
    IntStream scopes = factors.stream().map(Factor::scope).flatMapToInt(Arrays::stream);
    return Named.of("log_values", Array.vector(logs.map(log -> Math.max(ZERO, log)).toArray()))
        .with("arities", Array.indices(factors.stream().mapToInt(Factor::arity).toArray()))
        .with("scopes", Array.indices(scopes.toArray()));
  }

  /** The variables are the snapshot's columns, and after them any hidden ones. */
  public static Network restore(Snapshot snapshot, Schema variables, boolean directed) {
    Function<String, double[]> vector =
        name -> snapshot.array(name, Shape.of(snapshot.length(name))).toDoubles();
    int[] scopes = Arrays.stream(vector.apply("scopes")).mapToInt(v -> (int) v).toArray();
    double[] logs = vector.apply("log_values");
    Arrays.setAll(logs, i -> logs[i] == ZERO ? Double.NEGATIVE_INFINITY : logs[i]);
    List<Factor> factors = new ArrayList<>();
    int scopeAt = 0;
    int logAt = 0;
    try {
      for (double arity : vector.apply("arities")) {
        int[] scope = Arrays.stream(scopes, scopeAt, scopeAt + (int) arity).toArray();
        int size = Network.sizeOver(variables.columns(), scope);
        factors.add(Factor.ofLogs(scope, Arrays.stream(logs, logAt, logAt + size).toArray()));
        scopeAt += scope.length;
        logAt += size;
      }
    } catch (IndexOutOfBoundsException mismatch) {
      throw new InputException(
          "the arrays 'arities', 'scopes' and 'log_values' do not make a network", mismatch);
    }
    return new Network(variables, factors, directed);
  }
}
