package org.neboa.api.network;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.graphs.Ancestry;

/**
 * {@code f(x) = (1/Z) prod_c factor_c(x_c)}, over variables that are binary or categorical columns.
 *
 * @param directed for a Bayesian network. Factor i is then the table of variable i, over its
 *     parents and last itself, and Z is 1
 */
public record Network(Schema variables, List<Factor> factors, boolean directed) {
  /** How far a table's row may be from summing to 1. */
  private static final double TOLERANCE = 1e-9;

  public Network {
    factors = List.copyOf(factors);
    for (Column variable : variables.columns()) {
      if (!variable.hasStates()) {
        throw new InputException(
            "the variable %s is %s, but a network's have states"
                .formatted(Messages.quoted(variable.name()), variable.type()));
      }
      if (variable.states() > Column.MAX_LABELS) {
        throw new InputException(
            "the variable %s passes the limit of %s different labels"
                .formatted(Messages.quoted(variable.name()), Column.MAX_LABELS));
      }
    }
    for (Factor factor : factors) {
      requireSize(variables.columns(), factor);
    }
    if (directed) {
      requireTables(variables, factors);
      order(variables, factors);
    }
  }

  public static NetworkBuilder builder() {
    return new NetworkBuilder();
  }

  public int size() {
    return variables.width();
  }

  public int states(int variable) {
    return variables.columns().get(variable).states();
  }

  /** The index of the variable with this name. */
  public int variable(String name) {
    List<String> names = variables.names();
    if (!names.contains(name)) {
      throw new InputException(Messages.unknown("variable", name, names));
    }
    return names.indexOf(name);
  }

  /** The index of a variable's state with this name. */
  public int state(int variable, String name) {
    Column column = variables.columns().get(variable);
    if (!column.stateNames().contains(name)) {
      throw new InputException(Messages.unknown("state", name, column.stateNames()))
          .at("the variable " + Messages.quoted(column.name()));
    }
    return column.stateNames().indexOf(name);
  }

  /** Pearl's {@code do}: the variable loses its parents, and is certain to have this state. */
  public Network intervened(String name, String state) {
    if (!directed) {
      throw new InputException(
          "an intervention needs a Bayesian network, since a Markov network names no causes");
    }
    int variable = variable(name);
    double[] certain = new double[states(variable)];
    certain[state(variable, state)] = 1;
    List<Factor> tables = new ArrayList<>(factors);
    tables.set(variable, Factor.of(new int[] {variable}, certain));
    return new Network(variables, tables, true);
  }

  /**
   * With soft evidence: a Markov network in which each state of the variable is also weighed by how
   * likely it makes some observation. Make any interventions first.
   */
  public Network withLikelihood(String name, double... weights) {
    int variable = variable(name);
    if (weights.length != states(variable)
        || !Arrays.stream(weights).allMatch(weight -> weight >= 0 && Double.isFinite(weight))
        || Arrays.stream(weights).allMatch(weight -> weight == 0)) {
      String states = Messages.listed(variables.columns().get(variable).stateNames());
      throw new InputException(
          "a likelihood of %s needs a weight for each of its states (%s), none negative and not all 0"
              .formatted(Messages.quoted(name), states));
    }
    List<Factor> more = new ArrayList<>(factors);
    more.add(Factor.of(new int[] {variable}, weights));
    return new Network(variables, more, false);
  }

  /** None in a Markov network. */
  public int[] parents(int variable) {
    return directed ? parentsIn(factors, variable) : new int[0];
  }

  /** Every variable, each after its parents. */
  public int[] topologicalOrder() {
    return directed ? order(variables, factors) : IntStream.range(0, size()).toArray();
  }

  static void requireSize(List<Column> variables, Factor factor) {
    int[] scope = factor.scope();
    if (Arrays.stream(scope).anyMatch(variable -> variable < 0 || variable >= variables.size())) {
      throw new InputException("a table names a variable outside 0 to " + (variables.size() - 1));
    }
    int size = sizeOver(variables, scope);
    if (factor.size() != size) {
      throw new InputException(
          "the table over %s needs %s entries, but has %s"
              .formatted(listed(variables, scope), size, factor.size()));
    }
  }

  /** The entries of a factor over some of these variables, refused if they are too many. */
  public static int sizeOver(List<Column> variables, int[] scope) {
    double size =
        Arrays.stream(scope).mapToDouble(i -> variables.get(i).states()).reduce(1, (a, b) -> a * b);
    if (size > Factor.MAX_SIZE) {
      throw new InputException(
          "the table over %s passes the limit of %s entries"
              .formatted(listed(variables, scope), Factor.MAX_SIZE));
    }
    return (int) size;
  }

  private static String listed(List<Column> variables, int[] scope) {
    return Messages.listed(Arrays.stream(scope).mapToObj(i -> variables.get(i).name()).toList());
  }

  private static void requireTables(Schema variables, List<Factor> factors) {
    for (int i = 0; i < Math.max(variables.width(), factors.size()); i++) {
      if (i >= Math.min(variables.width(), factors.size())
          || factors.get(i).arity() == 0
          || factors.get(i).variable(factors.get(i).arity() - 1) != i) {
        throw new InputException(
            "a Bayesian network has one table for each variable, in their order");
      }
      int states = variables.columns().get(i).states();
      double[] logs = factors.get(i).logValues();
      for (int first = 0; first < logs.length; first += states) {
        double sum = Arrays.stream(logs, first, first + states).map(Math::exp).sum();
        if (Math.abs(sum - 1) > TOLERANCE) {
          String name = Messages.quoted(variables.names().get(i));
          throw new InputException("a row of the table of " + name + " does not sum to 1");
        }
      }
    }
  }

  private static int[] parentsIn(List<Factor> tables, int variable) {
    return Arrays.copyOf(tables.get(variable).scope(), tables.get(variable).arity() - 1);
  }

  private static int[] order(Schema variables, List<Factor> tables) {
    int[][] parents = new int[tables.size()][];
    Arrays.setAll(parents, variable -> parentsIn(tables, variable));
    return Ancestry.order(variables.names(), parents);
  }
}
