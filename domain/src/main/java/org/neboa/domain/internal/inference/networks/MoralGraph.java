package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/**
 * The graph that links the variables which share a potential, as elimination changes it. Counting
 * each variable's triangles as edges come and go keeps its fill known at all times.
 */
final class MoralGraph {
  /** Sizes are summed in whole units of this share of a bit, so that equal cliques tie exactly. */
  private static final double UNIT = 0x1p-20;

  /** Each variable's neighbours. Those that have been removed stay until the list is next read. */
  private final int[][] lists;

  private final int[] lengths;
  private final int[] degrees;
  private final long[] triangles;
  private final long[] ownUnits;
  private final long[] cliqueUnits;
  private final boolean[] isRemoved;
  private final long[] marks;
  private long mark;

  /** The variables whose fill or clique has changed since the caller last cleared this. */
  final BitSet changed = new BitSet();

  /** Steps taken so far: a measure of time that is the same on every machine. */
  long work;

  MoralGraph(FactorGraph graph) {
    int count = graph.sizes().length;
    this.lists = new int[count][4];
    this.lengths = new int[count];
    this.degrees = new int[count];
    this.triangles = new long[count];
    this.ownUnits = new long[count];
    Arrays.setAll(ownUnits, v -> Math.round(Math.log(graph.sizes()[v]) / Math.log(2) / UNIT));
    this.cliqueUnits = ownUnits.clone();
    this.isRemoved = new boolean[count];
    this.marks = new long[count];
    graph.potentials().forEach(potential -> link(potential.scope()));
    changed.or(graph.free());
  }

  boolean has(int variable) {
    return !isRemoved[variable];
  }

  int degree(int variable) {
    return degrees[variable];
  }

  /** The edges that eliminating the variable would add between its neighbours. */
  long fill(int variable) {
    return (long) degrees[variable] * (degrees[variable] - 1) / 2 - triangles[variable];
  }

  /** The base-2 log of the entries in a table over the variable and its neighbours. */
  double bits(int variable) {
    return (double) cliqueUnits[variable] * UNIT;
  }

  int[] neighbours(int variable) {
    return Arrays.copyOf(lists[variable], tidy(variable));
  }

  /** Links the variable's neighbours to each other, and removes it. */
  void eliminate(int variable) {
    int[] neighbours = neighbours(variable);
    if (fill(variable) > 0) {
      link(neighbours);
    }
    remove(variable, neighbours, other -> neighbours.length - 1);
  }

  /** Removes the variable and adds no edge, as holding it at one state does. */
  void cut(int variable) {
    markNeighbours(variable);
    remove(variable, neighbours(variable), other -> marked(other, third -> {}));
  }

  private void remove(int variable, int[] neighbours, IntUnaryOperator sharedTriangles) {
    isRemoved[variable] = true;
    for (int other : neighbours) {
      triangles[other] -= sharedTriangles.applyAsInt(other);
      degrees[other]--;
      cliqueUnits[other] -= ownUnits[variable];
      changed.set(other);
    }
  }

  private void link(int[] variables) {
    // The last is never marked, so a hub with a long list is best put there.
    int[] sorted = variables.clone();
    for (int i = 0, last = sorted.length - 1; i < last; i++) {
      if (degrees[sorted[i]] > degrees[sorted[last]]) {
        Collections.swap(Ints.asList(sorted), i, last);
      }
    }
    for (int i = 0; i < sorted.length - 1; i++) {
      markNeighbours(sorted[i]);
      for (int j = i + 1; j < sorted.length; j++) {
        if (marks[sorted[j]] != mark) {
          addEdge(sorted[i], sorted[j]);
        }
      }
    }
  }

  /** The neighbours of {@code a} must be marked. */
  private void addEdge(int a, int b) {
    IntConsumer closeTriangle =
        third -> {
          triangles[third]++;
          changed.set(third);
        };
    int shared = degrees[a] == 0 ? 0 : marked(b, closeTriangle);
    append(a, b, shared);
    append(b, a, shared);
    marks[b] = mark;
  }

  private void append(int variable, int neighbour, int newTriangles) {
    if (lengths[variable] == lists[variable].length) {
      lists[variable] = Arrays.copyOf(lists[variable], 2 * lengths[variable]);
    }
    lists[variable][lengths[variable]++] = neighbour;
    degrees[variable]++;
    triangles[variable] += newTriangles;
    cliqueUnits[variable] += ownUnits[neighbour];
  }

  private void markNeighbours(int variable) {
    mark++;
    for (int i = tidy(variable) - 1; i >= 0; i--) {
      marks[lists[variable][i]] = mark;
    }
  }

  /** Visits and counts the variable's marked neighbours. */
  private int marked(int variable, IntConsumer visit) {
    int count = 0;
    for (int i = tidy(variable) - 1; i >= 0; i--) {
      if (marks[lists[variable][i]] == mark) {
        visit.accept(lists[variable][i]);
        count++;
      }
    }
    return count;
  }

  /** Drops the removed variables from a list, and returns its length. */
  private int tidy(int variable) {
    int[] list = lists[variable];
    work += lengths[variable];
    for (int i = lengths[variable] - 1; lengths[variable] > degrees[variable] && i >= 0; i--) {
      if (isRemoved[list[i]]) {
        list[i] = list[--lengths[variable]];
      }
    }
    return lengths[variable];
  }
}
