package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.Workers;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.network.Query.Method;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/** One query at work: its evidence, propagated through the zeros, and its answer so far. */
final class InferenceJob {
  private static final int MOST_JOINT_STATES = 4096;

  final Network network;
  final Query.Task task;
  final Method method;
  final Settings settings;
  final Randomness randomness;
  final Workers workers;
  final Progress progress;

  /** Whether propagation alone shows that the evidence has probability zero. */
  final boolean isImpossible;

  /** The whole network, with the observed variables held, and those that they force. */
  final FactorGraph whole;

  /**
   * What elimination works on. It lacks the tables that sum to 1 and do not bear on the query. Its
   * last potential links the variables whose joint is asked for, if there are any.
   */
  final FactorGraph graph;

  final BitSet maximised = new BitSet();

  private final int[] held;
  private final int[] over;

  /** Where each variable's states start in a list of all states, and after them the joint's. */
  private final int[] firstState;

  private final List<String> warnings = new ArrayList<>();
  private Optional<Figure> logZ = Optional.empty();
  private Optional<Array> joint = Optional.empty();
  private Named<Array> marginals = Named.none();
  private Named<Array> stdErrors = Named.none();
  private Named<String> assignment = Named.none();
  private Named<Double> diagnostics = Named.none();

  InferenceJob(Network network, Query query, long seed, Workers workers, Progress progress) {
    this.network = network;
    this.task = query.task();
    this.method = query.method();
    this.settings = query.settings().validated(Inference.settings(method));
    this.randomness = Randomness.of(seed).branch("inference");
    this.workers = workers;
    this.progress = progress;
    int[] named = query.over().stream().mapToInt(network::variable).toArray();
    this.over = task == Query.Task.MAP ? Vectors.range(network.size()) : named;
    double[] row = Vectors.filled(network.size(), Double.NaN);
    for (Map.Entry<String, String> given : query.evidence().entrySet()) {
      int variable = network.variable(given.getKey());
      row[variable] = network.state(variable, given.getValue());
    }
    FactorGraph all = FactorGraph.of(network);
    if (asksJoint()) {
      requireJoint(all.sizes());
      all = all.linking(over);
    }
    Constraints constraints = new Constraints(all.given(row));
    this.isImpossible = constraints.isImpossible;
    this.whole = isImpossible ? all : constraints.forced();
    this.held = whole.states();
    if (maximises()) {
      Arrays.stream(over).forEach(maximised::set);
      // Like an observed variable, a maximised one makes its ancestors relevant.
      Arrays.stream(over).forEach(variable -> row[variable] = 0);
    }
    boolean prunes = network.directed() && task != Query.Task.MAR;
    this.graph = prunes ? whole.only(ExactInference.relevant(network, row)) : whole;
    this.firstState = Vectors.starts(network.size(), network::states);
  }

  /** The best order of elimination that so much work finds, however large its messages. */
  Order order(double work) {
    return Order.best(graph, maximised, work, Double.MAX_VALUE);
  }

  boolean maximises() {
    return task == Query.Task.MAP || task == Query.Task.MMAP;
  }

  boolean asksJoint() {
    return task == Query.Task.MAR && over.length > 0;
  }

  int mostStates() {
    return Ints.max(whole.sizes());
  }

  /** The length of the list of all states. */
  int stateCount() {
    return firstState[network.size()]
        + (asksJoint() ? (int) Potential.entries(whole.sizes(), over) : 0);
  }

  /** The places in that list of a sample's free states, and of its joint state if that is asked. */
  int[] statesOf(IntUnaryOperator sample) {
    IntStream own = whole.free().stream().map(v -> firstState[v] + sample.applyAsInt(v));
    return (asksJoint() ? IntStream.concat(own, IntStream.of(jointState(sample))) : own).toArray();
  }

  /** Adds each sample's weight at its {@link #statesOf}, unless the list is empty. */
  void count(double[] weights, IntBinaryOperator states, double[] sums) {
    if (sums.length == 0) {
      return;
    }
    for (int variable : whole.free().stream().toArray()) {
      for (int sample = 0; sample < weights.length; sample++) {
        sums[firstState[variable] + states.applyAsInt(sample, variable)] += weights[sample];
      }
    }
    for (int sample = 0; sample < weights.length && asksJoint(); sample++) {
      int own = sample;
      sums[jointState(variable -> states.applyAsInt(own, variable))] += weights[sample];
    }
  }

  /** The held variables' states as a row that is blank elsewhere, once for each chain. */
  Table copies(int count) {
    double[] row = Vectors.of(held.length, v -> whole.free().get(v) ? Double.NaN : held[v]);
    return Table.of(network.variables(), new double[][] {row}).selectRows(new int[count]);
  }

  /** As {@code [S*V,1]}, logits that rule out the states which a variable lacks or cannot take. */
  Array ruledOut() {
    int V = network.size();
    IntPredicate isPossible =
        i -> whole.free().get(i % V) ? i / V < network.states(i % V) : i / V == held[i % V];
    return Vectors.column(mostStates() * V, i -> isPossible.test(i) ? 0 : NetworkChains.NO_STATE);
  }

  void logZ(Figure figure) {
    logZ = Optional.of(figure);
  }

  /** Sets the marginals from a function of a free variable and a state. They have no errors. */
  void marginals(MatrixEntries probability) {
    marginals = byVariable(probability, (variable, state) -> held[variable] == state ? 1 : 0);
  }

  void joint(IntToDoubleFunction probability) {
    Shape shape = Shape.of(Arrays.stream(over).map(network::states).toArray());
    joint = Optional.of(Array.of(shape, Vectors.of(shape.size(), probability)));
  }

  /** Sets the marginals, their errors and the joint, from functions of the list of all states. */
  void frequencies(IntToDoubleFunction share, IntToDoubleFunction error) {
    marginals((variable, state) -> share.applyAsDouble(firstState[variable] + state));
    stdErrors = byVariable((v, state) -> error.applyAsDouble(firstState[v] + state), (v, s) -> 0);
    if (asksJoint()) {
      joint(state -> share.applyAsDouble(firstState[network.size()] + state));
    }
  }

  void assignment(IntToDoubleFunction state, double logPotential) {
    Map<String, String> states = new LinkedHashMap<>();
    for (int variable : over) {
      Column column = network.variables().columns().get(variable);
      states.put(column.name(), column.spell(state.applyAsDouble(variable)));
    }
    assignment = Named.copyOf(states);
    diagnostic("log_potential", logPotential);
  }

  void diagnostic(String name, double value) {
    diagnostics = diagnostics.with(name, value);
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  Answer answer(Kind kind) {
    return answer(kind, method);
  }

  Answer answer(Kind kind, Method used) {
    Optional<Method> by = Optional.of(used);
    return new Answer(
        kind, logZ, marginals, stdErrors, assignment, diagnostics, warnings, by, joint);
  }

  /** The answer for evidence that has been shown to have probability zero. */
  Answer impossible() {
    String why = "the evidence has probability zero, so nothing can be concluded from it";
    Refuse.when(task != Query.Task.PR, why);
    logZ(Figure.exact(Double.NEGATIVE_INFINITY));
    return answer(Kind.EXACT, Method.EXACT);
  }

  /** The error for a method that found only states of probability zero. */
  InputException nothingPossible() {
    String effort =
        switch (method) {
          case AIS -> "more ais-chains, or ";
          case IMPORTANCE -> "more samples, or ";
          case AUTO -> "more seconds, or ";
          default -> "";
        };
    return new InputException(
        "no state of positive probability was found, so the evidence may be impossible; try %sanother method: %s"
            .formatted(effort, otherMethods()));
  }

  String otherMethods() {
    List<String> others = new ArrayList<>(Query.methodsFor(task));
    others.removeAll(List.of(method.toString(), Method.AUTO.toString()));
    return Messages.listed(others);
  }

  private void requireJoint(int[] sizes) {
    boolean hasNone =
        EnumSet.of(Method.MEAN_FIELD, Method.LOOPY, Method.MINI_BUCKET).contains(method);
    String none = " gives no joint marginal; exact, auto and the samplers do";
    Refuse.when(hasNone, "the method " + method + none);
    String limit = "a joint marginal has at most %s states; ask for fewer variables";
    Refuse.when(
        Potential.entries(sizes, over) > MOST_JOINT_STATES, limit.formatted(MOST_JOINT_STATES));
  }

  private int jointState(IntUnaryOperator sample) {
    int index = 0;
    for (int v : over) {
      index = index * whole.sizes()[v] + (whole.free().get(v) ? sample.applyAsInt(v) : held[v]);
    }
    return firstState[network.size()] + index;
  }

  private Named<Array> byVariable(MatrixEntries ifFree, MatrixEntries ifHeld) {
    Map<String, Array> all = new LinkedHashMap<>();
    for (Column column : network.variables().columns()) {
      int variable = all.size();
      MatrixEntries value = whole.free().get(variable) ? ifFree : ifHeld;
      all.put(column.name(), Array.vector(Vectors.of(column.states(), s -> value.at(variable, s))));
    }
    return Named.copyOf(all);
  }
}
