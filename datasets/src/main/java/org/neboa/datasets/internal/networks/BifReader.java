package org.neboa.datasets.internal.networks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;

/** The Bayesian Interchange Format, versions 0.1 and 0.15. */
final class BifReader {
  private final Tokens tokens;
  private final NetworkBuilder builder = Network.builder();

  /** A table may come before the variables that it names, so all wait for the end. */
  private final List<Runnable> tables = new ArrayList<>();

  /**
   * One statement of a probability block: {@code table}, {@code default}, or a row for these states
   * of the parents.
   */
  private record Statement(
      Tokens.Token start, List<Tokens.Token> states, List<Tokens.Token> numbers) {
    double[] values() {
      return numbers.stream()
          .filter(Tokens.Token::isWord)
          .mapToDouble(Tokens.Token::number)
          .toArray();
    }
  }

  private BifReader(String text) {
    this.tokens = new Tokens(text, "//", 1);
  }

  static Network read(String text) {
    return new BifReader(text).network();
  }

  /** The format allows any text between blocks. */
  private Network network() {
    while (tokens.hasNext()) {
      Tokens.Token token = tokens.next("a block");
      if (token.is("variable")) {
        variable(token);
      } else if (token.is("probability")) {
        probability(token);
      } else if (token.is("{")) {
        skipTo("}");
      }
    }
    if (tables.isEmpty()) {
      throw new InputException("it has no probability blocks; is it cut off?");
    }
    tables.forEach(Runnable::run);
    return builder.build();
  }

  private void variable(Tokens.Token start) {
    String name = joined(tokens.listUpTo("{"));
    boolean typed = false;
    for (Tokens.Token token = tokens.next("'}'"); !token.is("}"); token = tokens.next("'}'")) {
      if (token.is("type")) {
        tokens.expect("discrete");
        tokens.expect("[");
        int count =
            tokens.next("the number of states").count("the number of states", Column.MAX_LABELS);
        tokens.expect("]");
        tokens.expect("{");
        List<String> states = names(tokens.listUpTo("}"), count, token, "states");
        start.placing(() -> builder.variable(name, states.toArray(String[]::new)));
        typed = true;
      } else if (token.is("property")) {
        skipTo(";");
      } else if (!token.is(";")) {
        throw token.unexpected("'type' or 'property'");
      }
    }
    if (!typed) {
      throw start.fault("the variable " + Messages.quoted(name) + " has no type");
    }
  }

  private void probability(Tokens.Token start) {
    tokens.expect("(");
    List<Tokens.Token> heading = tokens.listUpTo(")");
    tokens.expect("{");
    List<Statement> statements = new ArrayList<>();
    for (Tokens.Token token = tokens.next("'}'"); !token.is("}"); token = tokens.next("'}'")) {
      if (token.is("(") || token.is("table") || token.is("default")) {
        statements.add(
            new Statement(
                token, token.is("(") ? tokens.listUpTo(")") : List.of(), tokens.listUpTo(";")));
      } else if (token.is("property")) {
        skipTo(";");
      } else if (!token.is(";")) {
        throw token.unexpected("'table', 'default' or a row in brackets");
      }
    }
    List<String> names =
        heading.stream().filter(Tokens.Token::isWord).map(Tokens.Token::text).toList();
    if (names.isEmpty()) {
      throw start.fault("the probability block names no variable");
    }
    tables.add(() -> table(start, names.get(0), names.subList(1, names.size()), statements));
  }

  private void table(
      Tokens.Token start, String child, List<String> parentNames, List<Statement> statements) {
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
        names(statement.states(), parents.size(), statement.start(), "states of parents");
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

  /**
   * Commas are optional; but some programs leave names with spaces unquoted, and then only commas
   * part them.
   */
  private static List<String> names(
      List<Tokens.Token> list, int count, Tokens.Token place, String what) {
    List<String> words =
        list.stream().filter(Tokens.Token::isWord).map(Tokens.Token::text).toList();
    List<String> phrases = new ArrayList<>();
    for (int from = 0, to = 0; to <= list.size(); to++) {
      if (to == list.size() || list.get(to).is(",")) {
        phrases.add(joined(list.subList(from, to)));
        from = to + 1;
      }
    }
    if (words.size() != count && (phrases.size() != count || phrases.contains(""))) {
      throw place.fault("expected " + count + " " + what + ", but found " + words.size());
    }
    return words.size() == count ? words : phrases;
  }

  private static String joined(List<Tokens.Token> words) {
    return words.stream().map(Tokens.Token::text).collect(Collectors.joining(" "));
  }

  private void skipTo(String end) {
    Tokens.Token token;
    do {
      token = tokens.next("'" + end + "'");
    } while (!token.is(end));
  }
}
