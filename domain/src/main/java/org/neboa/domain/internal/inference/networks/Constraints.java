package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Ints;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.Vectors;

/**
 * A graph's zeros as constraints. A state is struck out when some potential has no positive entry
 * left for it (arc consistency), and a search on top of that finds a possible joint state. Not
 * thread-safe.
 */
final class Constraints {
  /** The search gives up after this many dead ends. */
  private static final int MOST_FAILURES = 50_000;

  /** A potential's scope and its positive entries, and its place among the potentials. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Constraint(int index, int[] scope, int[] entries) {}

  /** A state that was struck out. */
  private record Strike(int variable, int state) {}

  /** A state that the search tried, with its place in the order and the strikes before it. */
  private record Choice(int position, int state, int strikes) {}

  private final FactorGraph graph;
  private final List<List<Constraint>> constraintsOn = new ArrayList<>();
  private final BitSet[] allowed;
  private final Deque<Strike> strikes = new ArrayDeque<>();
  private final Deque<Constraint> queue = new ArrayDeque<>();
  private final boolean[] isQueued;

  /** How many dead ends each variable had a part in. The search takes the worst first. */
  private final double[] blame;

  /** Whether propagation or a search has shown that every joint state has probability zero. */
  boolean isImpossible;

  Constraints(FactorGraph graph) {
    this.graph = graph;
    this.isQueued = new boolean[graph.potentials().size()];
    this.allowed = new BitSet[graph.sizes().length];
    this.blame = new double[allowed.length];
    for (int variable = 0; variable < allowed.length; variable++) {
      allowed[variable] = new BitSet();
      allowed[variable].set(0, graph.sizes()[variable]);
      constraintsOn.add(new ArrayList<>());
    }
    IntStream.range(0, graph.potentials().size()).forEach(this::add);
    isImpossible = !propagate();
    strikes.clear();
  }

  /** The graph, with each variable that has only one possible state held at it. */
  FactorGraph forced() {
    BitSet held = new BitSet();
    graph.free().stream().filter(v -> allowed[v].cardinality() == 1).forEach(held::set);
    return graph.given(held, Vectors.ints(allowed.length, v -> allowed[v].nextSetBit(0)));
  }

  /** A joint state of positive probability that keeps much of {@code wanted}, if one is found. */
  Optional<int[]> near(int[] wanted, Randomness randomness) {
    for (int failures = 100; failures <= MOST_FAILURES && !isImpossible; failures *= 2) {
      double[] u = randomness.branch(failures).uniforms(allowed.length);
      List<Integer> order = Ints.asList(graph.free().stream().toArray());
      order.sort(Comparator.comparingDouble(variable -> -blame[variable] - u[variable]));
      Optional<int[]> found = search(Ints.toArray(order), wanted, failures);
      undo(0);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Depth first: a variable takes a state or, if that leads nowhere, loses it. */
  private Optional<int[]> search(int[] order, int[] wanted, int mostFailures) {
    Deque<Choice> choices = new ArrayDeque<>();
    int[] states = graph.states();
    for (int position = 0, failures = 0; position < order.length; ) {
      int variable = order[position];
      BitSet own = allowed[variable];
      int state = own.get(wanted[variable]) ? wanted[variable] : own.nextSetBit(0);
      states[variable] = state;
      if (own.cardinality() > 1) {
        choices.push(new Choice(position, state, strikes.size()));
        int[] others = own.stream().filter(other -> other != state).toArray();
        Arrays.stream(others).forEach(other -> strike(variable, other));
      }
      position++;
      while (!propagate()) {
        isImpossible = choices.isEmpty();
        if (isImpossible || ++failures > mostFailures) {
          return Optional.empty();
        }
        Choice last = choices.pop();
        undo(last.strikes());
        position = last.position();
        strike(order[position], last.state());
      }
    }
    return Optional.of(states);
  }

  private void add(int index) {
    Potential potential = graph.potentials().get(index);
    int[] offsets = potential.offsets(graph.sizes(), potential.scope());
    double[] logs = potential.table();
    int[] positive =
        Vectors.where(offsets.length, i -> Double.isFinite(logs[potential.base() + offsets[i]]));
    if (positive.length < offsets.length) {
      Constraint constraint = new Constraint(index, potential.scope(), positive);
      Arrays.stream(potential.scope()).forEach(v -> constraintsOn.get(v).add(constraint));
      enqueue(constraint);
    }
  }

  /** False if some potential has no positive entry left. */
  private boolean propagate() {
    boolean holds = true;
    while (!queue.isEmpty()) {
      Constraint next = queue.remove();
      holds = holds && revise(next);
      isQueued[next.index] = false;
    }
    return holds;
  }

  private boolean revise(Constraint constraint) {
    int[] scope = constraint.scope;
    BitSet[] unsupported =
        Arrays.stream(scope).mapToObj(v -> (BitSet) allowed[v].clone()).toArray(BitSet[]::new);
    int[] states = new int[scope.length];
    boolean holds = false;
    for (int entry : constraint.entries) {
      boolean isAllowed = true;
      for (int i = scope.length - 1, rest = entry; i >= 0 && isAllowed; i--) {
        states[i] = rest % graph.sizes()[scope[i]];
        rest /= graph.sizes()[scope[i]];
        isAllowed = allowed[scope[i]].get(states[i]);
      }
      for (int i = 0; i < scope.length && isAllowed; i++) {
        unsupported[i].clear(states[i]);
      }
      holds |= isAllowed;
    }
    for (int i = 0; i < scope.length; i++) {
      int variable = scope[i];
      if (holds) {
        unsupported[i].stream().forEach(state -> strike(variable, state));
      } else {
        blame[variable]++;
      }
    }
    return holds;
  }

  private void strike(int variable, int state) {
    allowed[variable].clear(state);
    strikes.push(new Strike(variable, state));
    constraintsOn.get(variable).forEach(this::enqueue);
  }

  private void enqueue(Constraint constraint) {
    if (!isQueued[constraint.index]) {
      isQueued[constraint.index] = true;
      queue.add(constraint);
    }
  }

  private void undo(int keep) {
    while (strikes.size() > keep) {
      Strike last = strikes.pop();
      allowed[last.variable()].set(last.state());
    }
  }
}
