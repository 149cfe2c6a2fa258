package org.neboa.api.network;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/**
 * A table over some variables, held in log space; a zero is minus infinity. Variables are indices
 * into a network's, and the last of them changes fastest. Immutable.
 */
public final class Factor {
  /** The most entries that one factor has. */
  public static final int MAX_SIZE = 1 << 24;

  private final int[] scope;
  private final double[] logs;

  private Factor(int[] scope, double[] logs) {
    if (Arrays.stream(scope).distinct().count() < scope.length) {
      throw new InputException("a table names a variable twice");
    }
    this.scope = scope.clone();
    this.logs = logs;
  }

  /** From potentials or probabilities, which are finite and not negative. */
  public static Factor of(int[] scope, double... values) {
    for (double value : values) {
      if (!(value >= 0 && Double.isFinite(value))) {
        String problem = "a table's entries must be finite and not negative, but one is ";
        throw new InputException(problem + Messages.number(value));
      }
    }
    return new Factor(scope, Arrays.stream(values).map(Math::log).toArray());
  }

  public static Factor ofLogs(int[] scope, double... logs) {
    if (Arrays.stream(logs).anyMatch(log -> !(log < Double.POSITIVE_INFINITY))) {
      throw new InputException("a table's logarithms must be numbers below infinity");
    }
    return new Factor(scope, logs.clone());
  }

  public int[] scope() {
    return scope.clone();
  }

  public int arity() {
    return scope.length;
  }

  public int variable(int position) {
    return scope[position];
  }

  public int size() {
    return logs.length;
  }

  public double logValue(int entry) {
    return logs[entry];
  }

  public double[] logValues() {
    return logs.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Factor factor
        && Arrays.equals(scope, factor.scope)
        && Arrays.equals(logs, factor.logs);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(scope) + Arrays.hashCode(logs);
  }

  @Override
  public String toString() {
    return Arrays.toString(scope) + " " + Arrays.toString(logs);
  }
}
