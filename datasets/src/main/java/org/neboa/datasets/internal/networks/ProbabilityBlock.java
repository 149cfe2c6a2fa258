package org.neboa.datasets.internal.networks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.NetworkBuilder;
import org.neboa.datasets.internal.networks.Tokenizer.Token;

/** A variable's table as BIF and XMLBIF 0.2 state it: whole, by rows, or with a default row. */
record ProbabilityBlock(
    Token start, String child, List<String> parentNames, List<Statement> statements) {
  /** A {@code table}, a {@code default} row, or the row for these states of the parents. */
  record Statement(Token start, List<Token> states, List<Token> numbers) {
    double[] values() {
      return numbers.stream().filter(Token::isWord).mapToDouble(Token::number).toArray();
    }
  }

  void addTo(NetworkBuilder builder) {
    List<Column> parents = start.atLine(() -> parentNames.stream().map(builder::declared).toList());
    int states = start.atLine(() -> builder.declared(child)).states();
    List<String> scope = Stream.concat(parentNames.stream(), Stream.of(child)).toList();
    int rows = start.atLine(() -> builder.sizeOver(scope)) / states;
    double[] table = new double[rows * states];
    BitSet given = new BitSet();
    BitSet listed = new BitSet();
    // A default goes first, wherever it stands, so that the other statements replace it.
    List<Statement> ordered = new ArrayList<>(statements);
    ordered.sort(Comparator.comparing(statement -> !statement.start().is("default")));
    for (Statement statement : ordered) {
      Token kind = statement.start();
      double[] values = statement.values();
      int expected = kind.is("table") ? table.length : states;
      if (values.length != expected) {
        throw kind.error(
            "the table of %s needs %s entries here, but has %s"
                .formatted(Messages.quoted(child), expected, values.length));
      }
      if (kind.is("(")) {
        int row = row(statement, parents);
        if (listed.get(row)) {
          throw kind.error("this row of " + Messages.quoted(child) + " was given before");
        }
        listed.set(row);
        System.arraycopy(values, 0, table, row * states, states);
        given.set(row);
      } else {
        // In a whole table the child changes slowest.
        boolean whole = kind.is("table");
        Arrays.setAll(table, i -> values[whole ? i % states * rows + i / states : i % states]);
        given.set(0, rows);
      }
    }
    if (given.cardinality() < rows) {
      throw start.error(
          "the table of %s needs %s, but has %s"
              .formatted(Messages.quoted(child), Messages.count(rows, "row"), given.cardinality()));
    }
    start.atLine(() -> builder.table(child, parentNames, table));
  }

  private static int row(Statement statement, List<Column> parents) {
    List<String> states =
        Tokenizer.names(statement.states(), parents.size(), statement.start(), "states of parents");
    int row = 0;
    for (int i = 0; i < states.size(); i++) {
      Column parent = parents.get(i);
      int state = parent.labels().indexOf(states.get(i));
      if (state < 0) {
        String problem = Messages.unknown("state", states.get(i), parent.labels());
        String place = "the variable " + Messages.quoted(parent.name());
        throw statement.start().error(place + ": " + problem);
      }
      row = row * parent.states() + state;
    }
    return row;
  }
}
