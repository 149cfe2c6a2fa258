package org.neboa.api.internal.graphs;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;

/** Orders the variables of a directed graph. */
public final class Ancestry {
  private Ancestry() {}

  /**
   * Every variable, each after its parents. Depth first, without recursion, since a chain may be
   * very long.
   *
   * @throws InputException naming a cycle, if there is one
   */
  public static int[] order(List<String> names, int[][] parents) {
    IntStream.Builder order = IntStream.builder();
    int[] parentsSeen = new int[parents.length];
    BitSet done = new BitSet();
    Deque<Integer> path = new ArrayDeque<>();
    for (int start = 0; start < parents.length; start = done.nextClearBit(start)) {
      path.push(start);
      while (!path.isEmpty()) {
        int variable = path.element();
        if (parentsSeen[variable] == parents[variable].length) {
          done.set(path.pop());
          order.add(variable);
          continue;
        }
        int parent = parents[variable][parentsSeen[variable]++];
        if (done.get(parent)) {
          continue;
        }
        // One that is begun but not done is on the path.
        if (parentsSeen[parent] > 0) {
          Stream<Integer> around = path.stream().takeWhile(other -> other != parent);
          String between =
              around.map(other -> names.get(other) + " -> ").collect(Collectors.joining());
          throw new InputException(
              "the arcs form a cycle: %1$s -> %2$s%1$s".formatted(names.get(parent), between));
        }
        path.push(parent);
      }
    }
    return order.build().toArray();
  }
}
