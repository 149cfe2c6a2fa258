package org.neboa.datasets.internal.networks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;
import org.neboa.api.network.Query;
import org.neboa.datasets.internal.networks.Tokenizer.Token;

/** The format of the UAI inference competitions. Variables and states are named by index. */
final class UaiReader {
  private static final int MAX_VARIABLES = 10_000_000;
  private static final int MAX_SCOPE = 1000;
  private static final String OTHER_ORDERS =
      ".\nIn the UAI format a table's last variable changes fastest; pgmpy and pyAgrum use other orders, so save BIF or XMLBIF from them";

  /** A line that starts with c is a comment, as is anything after a #. */
  private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^[ \\t\ufeff]*+[cC].*+");

  /**
   * How pyAgrum writes the scope of a table with two or more parents. Its first parent changes
   * fastest, and the rows still sum to 1, so only this comment shows that they are out of order.
   */
  private static final Pattern PYAGRUM_SCOPE = Pattern.compile("(?m)^\\d++(?: \\d++){3,}+   # ");

  private UaiReader() {}

  static Network read(String text) {
    Tokenizer tokens = tokens(text);
    Token kind = tokens.next("MARKOV or BAYES");
    if (!kind.is("MARKOV") && !kind.is("BAYES")) {
      throw kind.unexpected("MARKOV or BAYES");
    }
    if (kind.is("BAYES") && PYAGRUM_SCOPE.matcher(text).find()) {
      throw new InputException(
          "its comments show that pyAgrum wrote it, and pyAgrum orders a table's rows differently from the UAI format; save it from pyAgrum as .bifxml");
    }
    NetworkBuilder builder = Network.builder();
    int variables = tokens.count("the number of variables", MAX_VARIABLES);
    for (int variable = 0; variable < variables; variable++) {
      String name = Integer.toString(variable);
      Token size = tokens.next("a number of states");
      int count = size.count("a number of states", Column.MAX_LABELS);
      String[] states =
          IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
      size.atLine(() -> builder.variable(name, states));
    }
    List<List<String>> scopes = new ArrayList<>();
    int factors = tokens.count("the number of factors", Integer.MAX_VALUE);
    while (scopes.size() < factors) {
      int arity = tokens.count("the size of a scope", MAX_SCOPE);
      scopes.add(variables(tokens, arity, variables).mapToObj(Integer::toString).toList());
    }
    scopes.forEach(scope -> table(tokens, builder, scope, kind.is("BAYES")));
    tokens.expectEnd("the last table");
    return builder.build();
  }

  /** Evidence is a count, then pairs of a variable and its state. Before 2014, a 1 came first. */
  static Query withEvidence(Query query, String text, Network network) {
    List<Token> all = new ArrayList<>();
    for (Tokenizer tokens = tokens(text); tokens.hasNext(); ) {
      all.add(tokens.next(""));
    }
    List<Integer> numbers =
        all.stream().map(token -> token.count("a whole number", Integer.MAX_VALUE)).toList();
    int first = numbers.size() % 2 == 0 && !numbers.isEmpty() && numbers.get(0) == 1 ? 1 : 0;
    if (!numbers.isEmpty() && numbers.size() - first != 1 + 2L * numbers.get(first)) {
      String found = Messages.count(numbers.size() - first - 1, "number");
      Token count = all.get(first);
      throw count.error(
          "evidence is one count and then that many pairs of a variable and its state, but here %s is followed by %s"
              .formatted(count.text(), found));
    }
    Query given = query;
    for (int at = first + 1; at < all.size(); at += 2) {
      int index = all.get(at).count("a variable", network.size() - 1);
      int state = all.get(at + 1).count("a state of variable " + index, network.states(index) - 1);
      Column variable = network.variables().columns().get(index);
      given = given.given(variable.name(), variable.spell(state));
    }
    return given;
  }

  /** The names of a query's variables, which it gives as a count and then their indices. */
  static List<String> queried(String text, Network network) {
    Tokenizer tokens = tokens(text);
    int count = tokens.count("the number of query variables", network.size());
    List<String> names = network.variables().names();
    List<String> queried = variables(tokens, count, names.size()).mapToObj(names::get).toList();
    tokens.expectEnd(Messages.count(count, "variable"));
    return queried;
  }

  private static void table(
      Tokenizer tokens, NetworkBuilder builder, List<String> scope, boolean conditional) {
    Token start = tokens.next("the size of a table");
    int size = start.count("the size of a table", Factor.MAX_SIZE);
    int needed = start.atLine(() -> builder.sizeOver(scope));
    if (size != needed) {
      throw start.error(
          "the table over %s needs %s entries, but has %s"
              .formatted(Messages.listed(scope), needed, size));
    }
    if (conditional && scope.isEmpty()) {
      throw start.error("a table of a Bayesian network needs a variable");
    }
    DoubleStream entries = DoubleStream.generate(() -> tokens.next("an entry of a table").number());
    double[] values = entries.limit(size).toArray();
    if (!conditional) {
      start.atLine(() -> builder.potential(scope, values));
      return;
    }
    String child = scope.get(scope.size() - 1);
    try {
      builder.table(child, scope.subList(0, scope.size() - 1), values);
    } catch (InputException error) {
      int states = builder.declared(child).states();
      IntToDoubleFunction sum =
          row -> Arrays.stream(values, row * states, (row + 1) * states).sum();
      DoubleStream sums = IntStream.range(0, size / states).mapToDouble(sum);
      boolean misordered = scope.size() > 1 && sums.anyMatch(own -> Math.abs(own - 1) > 1e-3);
      throw start.error(error.getMessage() + (misordered ? OTHER_ORDERS : ""));
    }
  }

  private static IntStream variables(Tokenizer tokens, int count, int among) {
    return IntStream.generate(() -> tokens.count("a variable", among - 1)).limit(count);
  }

  private static Tokenizer tokens(String text) {
    return new Tokenizer(COMMENT_LINE.matcher(text).replaceAll(""), "#", 1);
  }
}
