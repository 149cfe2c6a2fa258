package org.neboa.api.network;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;

/**
 * Builds a network by names. In every list of numbers, the last variable named changes fastest.
 *
 * <pre>{@code
 * Network n = Network.builder()
 *     .variable("rain", "no", "yes").variable("wet", "no", "yes")
 *     .table("rain", List.of(), 0.7, 0.3)
 *     .table("wet", List.of("rain"), 0.8, 0.2, 0.1, 0.9)
 *     .build();
 * }</pre>
 */
public final class NetworkBuilder {
  /** How far rounding to two decimals can move a row's sum, for each entry after the first. */
  private static final double ROUNDING = 0.00501;

  private static final double MOST_ROUNDING = 0.02;

  private final List<Column> variables = new ArrayList<>();
  private final Map<String, Integer> indices = new LinkedHashMap<>();
  private final Map<Integer, Factor> tables = new TreeMap<>();
  private final List<Factor> potentials = new ArrayList<>();

  NetworkBuilder() {}

  public NetworkBuilder variable(String name, String... states) {
    if (states.length == 0) {
      throw new InputException("the variable " + Messages.quoted(name) + " has no states");
    }
    Column variable = Column.categorical(name, List.of(states));
    if (indices.putIfAbsent(name, variables.size()) != null) {
      throw new InputException("the variable " + Messages.quoted(name) + " is declared twice");
    }
    variables.add(variable);
    return this;
  }

  /** A variable that has been declared. */
  public Column declared(String name) {
    return variables.get(index(name));
  }

  /** The entries of a table over these variables, refused if they are too many. */
  public int sizeOver(List<String> names) {
    return Network.sizeOver(variables, scope(names));
  }

  /** A row of probabilities for each state of the parents, rescaled if rounding moved its sum. */
  public NetworkBuilder table(String child, List<String> parents, double... probabilities) {
    int[] scope = scope(Stream.concat(parents.stream(), Stream.of(child)).toList());
    Network.requireSize(variables, Factor.of(scope, probabilities));
    int states = declared(child).states();
    double[] rescaled = probabilities.clone();
    for (int first = 0; first < rescaled.length; first += states) {
      double sum = Arrays.stream(probabilities, first, first + states).sum();
      if (Math.abs(sum - 1) > Math.min(MOST_ROUNDING, 1e-9 + ROUNDING * (states - 1))) {
        throw new InputException(
            "the probabilities of %s%s sum to %s, not 1"
                .formatted(Messages.quoted(child), given(parents, first / states), (float) sum));
      }
      for (int state = 0; state < states && Math.abs(sum - 1) > 1e-13; state++) {
        rescaled[first + state] /= sum;
      }
    }
    if (tables.putIfAbsent(index(child), Factor.of(scope, rescaled)) != null) {
      throw new InputException("the variable " + Messages.quoted(child) + " has two tables");
    }
    return this;
  }

  /** A clique potential, in which zeros are allowed. */
  public NetworkBuilder potential(List<String> clique, double... values) {
    return add(Factor.of(scope(clique), values));
  }

  /** A term of the energy: its potential is {@code exp(-energy)}. */
  public NetworkBuilder energy(List<String> clique, double... energies) {
    return add(Factor.ofLogs(scope(clique), Arrays.stream(energies).map(e -> -e).toArray()));
  }

  /** A Bayesian network if only tables were given; else a Markov one, with them as potentials. */
  public Network build() {
    boolean directed = potentials.isEmpty() && !tables.isEmpty();
    for (String name : indices.keySet()) {
      if (directed && !tables.containsKey(index(name))) {
        throw new InputException("the variable " + Messages.quoted(name) + " has no table");
      }
    }
    List<Factor> factors = Stream.concat(tables.values().stream(), potentials.stream()).toList();
    return new Network(new Schema(variables, true), factors, directed);
  }

  private NetworkBuilder add(Factor factor) {
    Network.requireSize(variables, factor);
    potentials.add(factor);
    return this;
  }

  private String given(List<String> parents, int row) {
    Deque<String> parts = new ArrayDeque<>();
    for (int i = parents.size() - 1, rest = row; i >= 0; i--) {
      Column parent = declared(parents.get(i));
      parts.push(parent.name() + "=" + parent.spell(rest % parent.states()));
      rest /= parent.states();
    }
    return parts.isEmpty() ? "" : " given " + Messages.listed(parts);
  }

  private int[] scope(List<String> names) {
    return names.stream().mapToInt(this::index).toArray();
  }

  private int index(String name) {
    Integer index = indices.get(name);
    if (index == null) {
      throw new InputException(Messages.unknown("variable", name, indices.keySet()));
    }
    return index;
  }
}
