package org.neboa.internal.fitting;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;

/** What a fit takes from a given network: its graph, and the states that its variables declare. */
public record GivenStructure(Network network) {
  /**
   * The graph as the setting {@code structure} spells it: {@code a->b,b->c} or {@code a--b,b--c}.
   */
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
   * The rows with each variable's declared states as its column's labels, followed by any other
   * values that the rows show. A column that shows none of the declared states is left as it is.
   */
  public Table withDeclaredStates(Table rows, Consumer<String> notes) {
    List<Column> columns = new ArrayList<>(rows.schema().columns());
    for (Column variable : network.variables().columns()) {
      int index;
      try {
        index = rows.schema().indexOf(variable.name());
      } catch (InputException absent) {
        // If an edge names this variable, the family says that it is missing.
        continue;
      }
      Column column = columns.get(index);
      List<String> declared = variable.stateNames();
      List<String> shown = rows.known(index).distinct().sorted().mapToObj(column::spell).toList();
      List<String> others = shown.stream().filter(value -> !declared.contains(value)).toList();
      boolean matches = others.size() < shown.size();
      if (!others.isEmpty()) {
        notes.accept(
            "The column %s has values that the structure does not declare (%s), so %s."
                .formatted(
                    Messages.quoted(column.name()),
                    Messages.listed(others),
                    matches ? "they are added to its states" : "they replace its states"));
      }
      List<String> states = Stream.concat(declared.stream(), others.stream()).toList();
      if (matches && !states.equals(column.stateNames())) {
        columns.set(index, Column.categorical(column.name(), states));
      }
    }
    return rows.alignedTo(rows.schema().withColumns(columns));
  }
}
