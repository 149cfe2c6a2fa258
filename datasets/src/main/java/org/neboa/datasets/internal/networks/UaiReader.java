package org.neboa.datasets.internal.networks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;

/**
 * The format of the UAI inference competitions, in which variables and states are named by their
 * indices.
 */
final class UaiReader {
  private static final int MOST_VARIABLES = 10_000_000;
  private static final int LARGEST_SCOPE = 1000;
  private static final String OTHER_ORDERS =
      ".\nIn the UAI format a table's last variable changes fastest; pgmpy and pyAgrum order it otherwise, so from them save BIF or XMLBIF";

  /** Besides what follows a #, a line that starts with c is a comment. */
  private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^[ \\t\ufeff]*+[cC].*+");

  /** The line on which pyAgrum writes the scope of a table with two parents or more. */
  private static final Pattern PYAGRUM_SCOPE = Pattern.compile("(?m)^\\d++(?: \\d++){3,}+   # ");

  private UaiReader() {}

  static Network read(String text) {
    Tokens tokens = tokens(text);
    Tokens.Token kind = tokens.next("MARKOV or BAYES");
    if (!kind.is("MARKOV") && !kind.is("BAYES")) {
      throw kind.unexpected("MARKOV or BAYES");
    }
    if (kind.is("BAYES") && PYAGRUM_SCOPE.matcher(text).find()) {
      throw new InputException(
          "its comments are laid out as pyAgrum's, which orders a table's parents otherwise than the UAI format does;"
              + " save it from pyAgrum as .bifxml, or if it follows the format, remove the comments");
    }
    NetworkBuilder builder = Network.builder();
    int variables = count(tokens, "the number of variables", MOST_VARIABLES);
    for (int variable = 0; variable < variables; variable++) {
      String name = Integer.toString(variable);
      Tokens.Token size = tokens.next("a number of states");
      String[] states =
          IntStream.range(0, size.count("a number of states", Column.MAX_LABELS))
              .mapToObj(Integer::toString)
              .toArray(String[]::new);
      size.placing(() -> builder.variable(name, states));
    }
    List<List<String>> scopes = new ArrayList<>();
    for (int factors = count(tokens, "the number of factors", Integer.MAX_VALUE);
        scopes.size() < factors; ) {
      int arity = count(tokens, "the size of a scope", LARGEST_SCOPE);
      scopes.add(
          Stream.generate(() -> Integer.toString(count(tokens, "a variable", variables - 1)))
              .limit(arity)
              .toList());
    }
    scopes.forEach(scope -> table(tokens, builder, scope, kind.is("BAYES")));
    if (tokens.hasNext()) {
      throw tokens.next("").unexpected("the end of the file after the last table");
    }
    return builder.build();
  }

  /**
   * A count and then pairs of a variable and its state; before 2014, after the number of such
   * lists.
   */
  static List<Map.Entry<String, String>> evidence(String text) {
    List<Tokens.Token> all = new ArrayList<>();
    for (Tokens tokens = tokens(text); tokens.hasNext(); ) {
      all.add(tokens.next(""));
    }
    List<Integer> numbers =
        all.stream().map(token -> token.count("a whole number", Integer.MAX_VALUE)).toList();
    int first = numbers.size() % 2 == 0 && !numbers.isEmpty() && numbers.get(0) == 1 ? 1 : 0;
    if (!numbers.isEmpty() && numbers.size() - first != 1 + 2L * numbers.get(first)) {
      throw all.get(first)
          .fault(
              "evidence is one count and then that many pairs of a variable and its state, but here %s is followed by %s"
                  .formatted(
                      numbers.get(first), Messages.count(numbers.size() - first - 1, "number")));
    }
    return IntStream.iterate(first + 1, at -> at < numbers.size(), at -> at + 2)
        .mapToObj(at -> Map.entry(numbers.get(at).toString(), numbers.get(at + 1).toString()))
        .toList();
  }

  private static void table(
      Tokens tokens, NetworkBuilder builder, List<String> scope, boolean conditional) {
    Tokens.Token start = tokens.next("the size of a table");
    int size = start.count("the size of a table", Factor.MAX_SIZE);
    int needed =
        start.placing(() -> Network.sizeOver(scope.stream().map(builder::declared).toList()));
    if (size != needed) {
      throw start.fault(
          "the table over "
              + Messages.listed(scope)
              + " needs "
              + needed
              + " entries, but has "
              + size);
    }
    if (conditional && scope.isEmpty()) {
      throw start.fault("a table of a Bayesian network needs a variable");
    }
    double[] values =
        DoubleStream.generate(() -> tokens.next("an entry of a table").number())
            .limit(size)
            .toArray();
    if (!conditional) {
      start.placing(() -> builder.potential(scope, values));
      return;
    }
    try {
      builder.table(scope.get(scope.size() - 1), scope.subList(0, scope.size() - 1), values);
    } catch (InputException fault) {
      boolean misordered =
          scope.size() > 1 && String.valueOf(fault.getMessage()).endsWith(", not 1");
      throw start.fault(fault.getMessage() + (misordered ? OTHER_ORDERS : ""));
    }
  }

  private static Tokens tokens(String text) {
    return new Tokens(COMMENT_LINE.matcher(text).replaceAll(""), "#", 1);
  }

  private static int count(Tokens tokens, String what, int most) {
    return tokens.next(what).count(what, most);
  }
}
