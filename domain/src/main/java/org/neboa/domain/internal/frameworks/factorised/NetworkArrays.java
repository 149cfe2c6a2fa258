package org.neboa.domain.internal.frameworks.factorised;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.api.InputException;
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
    // An array cannot be empty, so a network with no factors gets a uniform one.
    List<Factor> factors =
        network.factors().stream().anyMatch(factor -> factor.arity() > 0)
            ? network.factors()
            : Stream.concat(
                    network.factors().stream(),
                    Stream.of(Factor.ofLogs(new int[] {0}, new double[network.states(0)])))
                .toList();
    return Named.of(
            "log_values",
            Array.vector(
                factors.stream()
                    .flatMapToDouble(factor -> Arrays.stream(factor.logValues()))
                    .map(log -> Math.max(ZERO, log))
                    .toArray()))
        .with("arities", Array.indices(factors.stream().mapToInt(Factor::arity).toArray()))
        .with(
            "scopes",
            Array.indices(
                factors.stream().flatMapToInt(factor -> Arrays.stream(factor.scope())).toArray()));
  }

  public static Network restore(Snapshot snapshot, boolean directed) {
    Function<String, double[]> vector =
        name -> snapshot.array(name, Shape.of(snapshot.length(name))).toDoubles();
    double[] scopes = vector.apply("scopes");
    double[] logs =
        Arrays.stream(vector.apply("log_values"))
            .map(log -> log == ZERO ? Double.NEGATIVE_INFINITY : log)
            .toArray();
    List<Factor> factors = new ArrayList<>();
    int scopeAt = 0;
    int logAt = 0;
    try {
      for (double arity : vector.apply("arities")) {
        int[] scope =
            Arrays.stream(scopes, scopeAt, scopeAt + (int) arity)
                .mapToInt(variable -> (int) variable)
                .toArray();
        int size =
            Network.sizeOver(
                Arrays.stream(scope).mapToObj(snapshot.schema().columns()::get).toList());
        factors.add(Factor.ofLogs(scope, Arrays.stream(logs, logAt, logAt + size).toArray()));
        scopeAt += scope.length;
        logAt += size;
      }
    } catch (IndexOutOfBoundsException mismatch) {
      throw new InputException(
          "the arrays 'arities', 'scopes' and 'log_values' do not make a network", mismatch);
    }
    return new Network(snapshot.schema(), factors, directed);
  }
}
