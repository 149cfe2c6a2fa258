package org.neboa.domain.internal.inference.networks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.MatrixEntries;

/**
 * A query, with its evidence as a row that is blank wherever a variable is free, and the parts of
 * the answer as they are found.
 */
final class PendingQuery {
  final Network network;
  final Query.Task task;
  private final Query.Method method;
  final Table evidence;
  final Settings settings;
  final Randomness randomness;
  final Progress progress;

  /**
   * The index of each variable's first state in a list of all the states. The last entry is that
   * list's length.
   */
  final int[] firstState;

  private final List<String> warnings = new ArrayList<>();
  private Optional<Figure> logZ = Optional.empty();
  private Named<Array> marginals = Named.none();
  private Named<Array> stdErrors = Named.none();
  private Named<String> assignment = Named.none();
  private Named<Double> diagnostics = Named.none();

  PendingQuery(
      Network network, Query query, List<Setting<?>> declared, long seed, Progress progress) {
    this.network = network;
    this.task = query.task();
    this.method = query.method();
    this.settings = query.settings().validated(declared);
    this.randomness = Randomness.of(seed).branch("inference");
    this.progress = progress;
    this.evidence =
        Table.of(network.variables(), new double[][] {row(network.variables(), query.evidence())});
    this.firstState = new int[network.size() + 1];
    IntStream.range(0, network.size())
        .forEach(
            variable -> firstState[variable + 1] = firstState[variable] + network.states(variable));
  }

  int stateCount() {
    return firstState[network.size()];
  }

  /** The evidence, once for each chain. */
  Table copies(int count) {
    return evidence.selectRows(new int[count]);
  }

  void logZ(Figure figure) {
    logZ = Optional.of(figure);
  }

  /**
   * Sets the marginals from a function of a variable and a state. An observed variable's state has
   * the probability 1.
   */
  void marginals(MatrixEntries probability) {
    marginals =
        byVariable(
            (variable, state) ->
                isFree(variable)
                    ? probability.at(variable, state)
                    : evidence.get(0, variable) == state ? 1 : 0);
  }

  void stdErrors(MatrixEntries error) {
    stdErrors = byVariable((variable, state) -> isFree(variable) ? error.at(variable, state) : 0);
  }

  void assignment(IntToDoubleFunction state, double logPotential) {
    Map<String, String> states = new LinkedHashMap<>();
    network
        .variables()
        .columns()
        .forEach(
            variable ->
                states.put(variable.name(), variable.spell(state.applyAsDouble(states.size()))));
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
    return new Answer(kind, logZ, marginals, stdErrors, assignment, diagnostics, warnings);
  }

  /** The error for a method that found only states of probability zero. */
  InputException nothingPossible() {
    String effort =
        switch (method) {
          case MEAN_FIELD, EXACT -> "";
          case AIS -> "more ais-chains, or ";
          case GIBBS, METROPOLIS -> "a longer burn-in, or ";
          case IMPORTANCE -> "more samples, or ";
        };
    return new InputException(
        "no state of positive probability was found, so the evidence may be impossible; try "
            + effort
            + anotherMethod());
  }

  String anotherMethod() {
    return "another method: "
        + Messages.listed(
            Query.methodsFor(task).stream()
                .filter(name -> !name.equals(method.toString()))
                .toList());
  }

  private boolean isFree(int variable) {
    return Double.isNaN(evidence.get(0, variable));
  }

  private Named<Array> byVariable(MatrixEntries value) {
    Map<String, Array> all = new LinkedHashMap<>();
    for (Column column : network.variables().columns()) {
      int variable = all.size();
      all.put(
          column.name(),
          Array.vector(
              IntStream.range(0, column.states())
                  .mapToDouble(state -> value.at(variable, state))
                  .toArray()));
    }
    return Named.copyOf(all);
  }

  private static double[] row(Schema variables, Map<String, String> evidence) {
    List<String> names = variables.names();
    double[] row = Table.blank(variables, 1).row(0);
    evidence.forEach(
        (name, state) -> {
          int variable = names.indexOf(name);
          if (variable < 0) {
            throw new InputException(Messages.unknown("variable", name, names));
          }
          List<String> states = variables.columns().get(variable).stateNames();
          if (!states.contains(state)) {
            throw new InputException(Messages.unknown("state", state, states))
                .at("the variable " + Messages.quoted(name));
          }
          row[variable] = states.indexOf(state);
        });
    return row;
  }
}
