package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * A table of logarithms over some variables. Fixing a variable gives a view of the same array, in
 * which the entry for some states is at {@code base + sum_i strides_i state(scope_i)}.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Potential(int[] scope, int[] strides, int base, double[] table) {
  /** The potential that changes no product. */
  public static final Potential ONE = of(new int[0], new int[0], new double[1]);

  /** Keeps the array, whose last variable changes fastest. The sizes are of the whole network. */
  public static Potential of(int[] sizes, int[] scope, double[] logs) {
    int[] strides = new int[scope.length];
    for (int i = scope.length - 1, stride = 1; i >= 0; stride *= sizes[scope[i--]]) {
      strides[i] = stride;
    }
    return new Potential(scope, strides, 0, logs);
  }

  /** The entries of a table over these variables; a double, since they may be far too many. */
  public static double entries(int[] sizes, int[] scope) {
    double entries = 1;
    for (int variable : scope) {
      entries *= sizes[variable];
    }
    return entries;
  }

  /** Where the entry for these states of all the variables lies in the {@link #table}. */
  public int index(int[] states) {
    int index = base;
    for (int i = 0; i < scope.length; i++) {
      index += strides[i] * states[scope[i]];
    }
    return index;
  }

  public double at(int[] states) {
    return table[index(states)];
  }

  /**
   * Adds entries to {@code sums[state][sample]}, for each state of one variable in many samples.
   *
   * @param samples {@code [variable][sample]}, in which that one variable is not read
   */
  void addTo(double[][] sums, int variable, int[][] samples) {
    int[] indices = new int[sums[0].length];
    Potential rest = without(variable);
    for (int i = 0; i < rest.scope.length; i++) {
      int[] states = samples[rest.scope[i]];
      int stride = rest.strides[i];
      for (int sample = 0; sample < indices.length; sample++) {
        indices[sample] += stride * states[sample];
      }
    }
    for (int state = 0; state < sums.length; state++) {
      double[] own = sums[state];
      int start = base + state * stride(variable);
      for (int sample = 0; sample < indices.length; sample++) {
        own[sample] += table[start + indices[sample]];
      }
    }
  }

  /** The view over the variables that stay free, with the others at these states. */
  Potential given(IntPredicate isFree, IntUnaryOperator state) {
    int[] left = new int[scope.length];
    int[] steps = new int[scope.length];
    int count = 0;
    int start = base;
    for (int i = 0; i < scope.length; i++) {
      if (isFree.test(scope[i])) {
        left[count] = scope[i];
        steps[count++] = strides[i];
      } else {
        start += strides[i] * state.applyAsInt(scope[i]);
      }
    }
    return count == scope.length
        ? this
        : new Potential(Arrays.copyOf(left, count), Arrays.copyOf(steps, count), start, table);
  }

  /** The view with one variable at its state 0. */
  public Potential without(int variable) {
    return given(other -> other != variable, other -> 0);
  }

  /** How far apart the entries for a variable's states lie; 0 if it is not in the scope. */
  public int stride(int variable) {
    int position = Ints.indexOf(scope, variable);
    return position < 0 ? 0 : strides[position];
  }

  /** Where each joint state of these variables falls in the table, less the base. */
  int[] offsets(int[] sizes, int[] variables) {
    int[] offsets = new int[(int) entries(sizes, variables)];
    for (int i = variables.length - 1, filled = 1; i >= 0; filled *= sizes[variables[i--]]) {
      int stride = stride(variables[i]);
      for (int at = filled; at < filled * sizes[variables[i]]; at++) {
        offsets[at] = offsets[at - filled] + stride;
      }
    }
    return offsets;
  }

  /** The same view of another array, which is laid out as the {@link #table} is. */
  Potential over(double[] other) {
    return new Potential(scope, strides, base, other);
  }
}
