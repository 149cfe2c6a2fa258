package org.neboa.datasets.internal.networks;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;

/** A variable's table as BIF and XMLBIF 0.2 state it: whole, by rows, or with a default row. */
record ProbabilityBlock(
    Tokens.Token start, String child, List<String> parentNames, List<Statement> statements) {
  /**
   * One statement of a probability block: {@code table}, {@code default}, or a row for these states
   * of the parents.
   */
  record Statement(Tokens.Token start, List<Tokens.Token> states, List<Tokens.Token> numbers) {
    double[] values() {
      return numbers.stream()
          .filter(Tokens.Token::isWord)
          .mapToDouble(Tokens.Token::number)
          .toArray();
    }
  }

  void addTo(NetworkBuilder builder) {
    List<Column> parents =
        start.placing(() -> parentNames.stream().map(builder::declared).toList());
    Column own = start.placing(() -> builder.declared(child));
    int states = own.states();
    int rows =
        start.placing(
                () -> Network.sizeOver(Stream.concat(parents.stream(), Stream.of(own)).toList()))
            / states;
    double[] table = new double[rows * states];
    BitSet given = new BitSet();
    BitSet listed = new BitSet();
    // A default goes first, wherever it stands, so that the other statements replace it.
    for (Statement statement :
        statements.stream()
            .sorted(Comparator.comparing(each -> !each.start().is("default")))
            .toList()) {
      double[] values = statement.values();
      int expected = statement.start().is("table") ? table.length : states;
      if (values.length != expected) {
        throw statement
            .start()
            .fault(
                "the table of %s needs %s entries here, but has %s"
                    .formatted(Messages.quoted(child), expected, values.length));
      }
      if (statement.start().is("(")) {
        int row = row(statement, parents);
        if (listed.get(row)) {
          throw statement
              .start()
              .fault("this row of " + Messages.quoted(child) + " was given before");
        }
        listed.set(row);
        System.arraycopy(values, 0, table, row * states, states);
        given.set(row);
      } else {
        // In a whole table the child changes slowest.
        Arrays.setAll(
            table,
            entry ->
                values[
                    statement.start().is("table")
                        ? entry % states * rows + entry / states
                        : entry % states]);
        given.set(0, rows);
      }
    }
    if (given.cardinality() < rows) {
      throw start.fault(
          "the table of %s needs %s, but has %s"
              .formatted(Messages.quoted(child), Messages.count(rows, "row"), given.cardinality()));
    }
    start.placing(() -> builder.table(child, parentNames, table));
  }

  private static int row(Statement statement, List<Column> parents) {
    List<String> states =
        Tokens.names(statement.states(), parents.size(), statement.start(), "states of parents");
    int row = 0;
    for (int i = 0; i < states.size(); i++) {
      int state = parents.get(i).labels().indexOf(states.get(i));
      if (state < 0) {
        throw statement
            .start()
            .fault(
                "the variable "
                    + Messages.quoted(parents.get(i).name())
                    + ": "
                    + Messages.unknown("state", states.get(i), parents.get(i).labels()));
      }
      row = row * parents.get(i).states() + state;
    }
    return row;
  }
}
