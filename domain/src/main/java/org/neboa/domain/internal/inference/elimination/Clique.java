package org.neboa.domain.internal.inference.elimination;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.network.Network;

/**
 * A node of the tree. Its entries run over the separator that it shares with its parent and then,
 * fastest, over the variables that are summed out here. They are visited a chunk at a time, so a
 * clique's own table is never held.
 */
final class Clique {
  /** Small enough to stay in the first-level cache. */
  private static final int CHUNK = 1024;

  /**
   * Where each entry of the clique falls in a table over some of its variables: at the sum of its
   * chunk's offset and its own inside the chunk.
   */
  static final class Offsets {
    final int[] ofChunk;
    final int[] inChunk;

    private Offsets(int[] ofChunk, int[] inChunk) {
      this.ofChunk = ofChunk;
      this.inChunk = inChunk;
    }
  }

  final int[] separator;
  final int[] summed;

  /** Indices of the network's factors, and of the cliques that send it their messages. */
  final List<Integer> factors = new ArrayList<>();

  final List<Integer> children = new ArrayList<>();

  final int separatorSize;
  final int summedSize;
  final int chunkSize;

  private final Network network;
  private final int[] variables;

  /** The variables from this one on change inside a chunk. */
  private final int firstInChunk;

  Clique(Network network, int[] separator, int[] summed) {
    this.network = network;
    this.separator = separator;
    this.summed = summed;
    this.variables = IntStream.concat(Arrays.stream(separator), Arrays.stream(summed)).toArray();
    this.separatorSize = size(separator);
    this.summedSize = size(summed);
    int first = separator.length;
    int size = summedSize;
    while (first > 0 && size * network.states(variables[first - 1]) <= CHUNK) {
      size *= network.states(variables[--first]);
    }
    this.firstInChunk = first;
    this.chunkSize = size;
  }

  int chunks() {
    return separatorSize / (chunkSize / summedSize);
  }

  /** Whether one more variable can be summed out here without making a chunk too large. */
  boolean canAlsoSum(int variable) {
    return summedSize * network.states(variable) <= CHUNK;
  }

  /**
   * For a table with these strides over a scope, whose variables outside the clique stay at state
   * 0.
   */
  Offsets offsets(int[] scope, int[] strides) {
    return new Offsets(
        offsets(0, firstInChunk, scope, strides),
        offsets(firstInChunk, variables.length, scope, strides));
  }

  int[] strides(int[] scope) {
    int[] strides = new int[scope.length];
    for (int i = scope.length - 1, stride = 1; i >= 0; stride *= network.states(scope[i--])) {
      strides[i] = stride;
    }
    return strides;
  }

  /**
   * Sets the summed variables to those of an entry, counted among the entries of one separator
   * state.
   */
  void assign(int entry, int[] states) {
    for (int i = summed.length - 1, rest = entry; i >= 0; rest /= network.states(summed[i--])) {
      states[summed[i]] = rest % network.states(summed[i]);
    }
  }

  private int[] offsets(int from, int to, int[] scope, int[] strides) {
    int[] offsets = new int[size(Arrays.copyOfRange(variables, from, to))];
    for (int i = to - 1, filled = 1; i >= from; filled *= network.states(variables[i--])) {
      int stride = 0;
      for (int position = 0; position < scope.length; position++) {
        stride += scope[position] == variables[i] ? strides[position] : 0;
      }
      for (int at = filled; at < filled * network.states(variables[i]); at++) {
        offsets[at] = offsets[at - filled] + stride;
      }
    }
    return offsets;
  }

  private int size(int[] scope) {
    int size = 1;
    for (int variable : scope) {
      size *= network.states(variable);
    }
    return size;
  }
}
