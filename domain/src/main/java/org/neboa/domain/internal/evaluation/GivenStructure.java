package org.neboa.domain.internal.evaluation;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;

/** What a fit takes from a given network: its graph, and the states that its variables declare. */
public record GivenStructure(Network network) {
  private static final String DIRECTED = "bayes-net";

  /** The family whose models are such networks. */
  public String family() {
    return network.directed() ? DIRECTED : "markov-net";
  }

  /** The graph as the setting {@code structure} spells it: {@code a->b,b->c} or {@code a--b}. */
  public String edges() {
    List<String> names = network.variables().names();
    String link = network.directed() ? "->" : "--";
    Set<String> edges = new LinkedHashSet<>();
    for (Factor factor : network.factors()) {
      for (int j = network.directed() ? factor.arity() - 1 : 0; j < factor.arity(); j++) {
        for (int i = 0; i < j; i++) {
          edges.add(names.get(factor.variable(i)) + link + names.get(factor.variable(j)));
        }
      }
    }
    return edges.isEmpty() ? "independent" : String.join(",", edges);
  }

  /**
   * The settings, with the variables that the rows lack as hidden ones. If the rows have none of
   * the variables, they are more likely the wrong file.
   */
  public Settings withHidden(
      Settings given, Family family, Schema columns, Consumer<String> notes) {
    List<Column> lacking = new ArrayList<>(network.variables().columns());
    lacking.removeIf(variable -> has(columns, variable.name()));
    if (!family.name().equals(DIRECTED) || lacking.isEmpty() || lacking.size() == network.size()) {
      return given;
    }
    String names = Messages.listed(lacking.stream().map(Column::name).toList());
    String them = lacking.size() == 1 ? "it" : "them";
    notes.accept(
        "The rows have no values of %s, so EM learns %s as hidden.".formatted(names, them));
    StringJoiner hidden = new StringJoiner(",");
    for (Column variable : lacking) {
      String states = variable.states() == 1 ? "1" : String.join("|", variable.stateNames());
      hidden.add(variable.name() + "=" + states);
    }
    return Settings.of("hidden-variables", hidden.toString()).with(given.asMap());
  }

  private static boolean has(Schema columns, String name) {
    try {
      return columns.indexOf(name) >= 0;
    } catch (InputException absent) {
      return false;
    }
  }

  /**
   * The rows with each variable's declared states as its column's labels, followed by any other
   * values that the rows show. A column that shows none of the declared states is left as it is.
   */
  public Table withDeclaredStates(Table rows, Consumer<String> notes) {
    List<Column> columns = new ArrayList<>(rows.schema().columns());
    for (Column variable : network.variables().columns()) {
      if (!has(rows.schema(), variable.name())) {
        continue;
      }
      int index = rows.schema().indexOf(variable.name());
      Column column = columns.get(index);
      List<String> declared = variable.stateNames();
      List<String> shown = rows.known(index).distinct().sorted().mapToObj(column::spell).toList();
      List<String> others = shown.stream().filter(value -> !declared.contains(value)).toList();
      boolean matches = others.size() < shown.size();
      if (!others.isEmpty()) {
        String effect = matches ? "they are added to its states" : "they replace its states";
        notes.accept(
            "The column %s has values that the structure does not declare (%s), so %s."
                .formatted(Messages.quoted(column.name()), Messages.listed(others), effect));
      }
      List<String> states = Stream.concat(declared.stream(), others.stream()).toList();
      if (matches && !states.equals(column.stateNames())) {
        columns.set(index, Column.categorical(column.name(), states));
      }
    }
    return rows.alignedTo(rows.schema().withColumns(columns));
  }
}
