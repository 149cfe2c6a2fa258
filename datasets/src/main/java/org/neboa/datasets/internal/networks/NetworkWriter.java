package org.neboa.datasets.internal.networks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;

/** A network as the text of each format. */
record NetworkWriter(Network network) {
  /** The last two digits of a float64 are noise after a trip through its logarithm. */
  private static final MathContext DIGITS = new MathContext(15);

  String bif() {
    StringBuilder text = new StringBuilder();
    BifNames names = new BifNames(network.variables());
    for (Column variable : variables()) {
      text.append(
          "variable %s {\n  type discrete [ %s ] { %s };\n}\n"
              .formatted(
                  names.variable(variable.name()),
                  variable.states(),
                  listed(variable.stateNames().stream().map(names::state))));
    }
    for (int child = 0; child < network.size(); child++) {
      List<Column> parents =
          Arrays.stream(network.parents(child)).mapToObj(variables()::get).toList();
      String given =
          parents.isEmpty()
              ? ""
              : " | " + listed(parents.stream().map(Column::name).map(names::variable));
      text.append(
          "probability ( %s%s ) {\n"
              .formatted(names.variable(variables().get(child).name()), given));
      Factor table = network.factors().get(child);
      int[] strides = network.strides(table);
      for (int entry = 0; entry < table.size(); entry += network.states(child)) {
        int first = entry;
        String states =
            listed(
                IntStream.range(0, parents.size())
                    .mapToObj(
                        i -> parents.get(i).spell(first / strides[i] % parents.get(i).states()))
                    .map(names::state));
        text.append(
            "  %s %s;\n"
                .formatted(
                    parents.isEmpty() ? "table" : "(" + states + ")",
                    numbers(table, first, network.states(child), ", ")));
      }
      text.append("}\n");
    }
    return "network neboa {\n}\n" + names.comments() + text;
  }

  String xmlBif() {
    StringBuilder text =
        new StringBuilder(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<BIF VERSION=\"0.3\">\n<NETWORK>\n<NAME>neboa</NAME>\n");
    for (Column variable : variables()) {
      text.append("<VARIABLE TYPE=\"nature\">\n").append(element("NAME", variable.name()));
      variable.stateNames().forEach(state -> text.append(element("OUTCOME", state)));
      text.append("</VARIABLE>\n");
    }
    for (int child = 0; child < network.size(); child++) {
      Factor table = network.factors().get(child);
      text.append("<DEFINITION>\n").append(element("FOR", variables().get(child).name()));
      Arrays.stream(network.parents(child))
          .forEach(parent -> text.append(element("GIVEN", variables().get(parent).name())));
      text.append(element("TABLE", numbers(table, 0, table.size(), " "))).append("</DEFINITION>\n");
    }
    return text.append("</NETWORK>\n</BIF>\n").toString();
  }

  String uai() {
    StringBuilder text = new StringBuilder(network.directed() ? "BAYES\n" : "MARKOV\n");
    text.append(network.size())
        .append('\n')
        .append(spaced(variables().stream().mapToInt(Column::states)))
        .append(network.factors().size())
        .append('\n');
    network
        .factors()
        .forEach(
            factor ->
                text.append(
                    spaced(
                        IntStream.concat(
                            IntStream.of(factor.arity()), Arrays.stream(factor.scope())))));
    network
        .factors()
        .forEach(
            factor ->
                text.append('\n')
                    .append(factor.size())
                    .append('\n')
                    .append(numbers(factor, 0, factor.size(), " "))
                    .append('\n'));
    return text.toString();
  }

  /** Arcs from parents, or an edge for each pair that shares a factor. */
  String dot() {
    Set<String> lines = new LinkedHashSet<>();
    variables().forEach(variable -> lines.add(inDot(variable.name())));
    for (Factor factor : network.factors()) {
      int[] scope =
          network.directed() ? factor.scope() : Arrays.stream(factor.scope()).sorted().toArray();
      for (int j = network.directed() ? scope.length - 1 : 0; j < scope.length; j++) {
        for (int i = 0; i < j; i++) {
          lines.add(
              inDot(variables().get(scope[i]).name())
                  + (network.directed() ? " -> " : " -- ")
                  + inDot(variables().get(scope[j]).name()));
        }
      }
    }
    return lines.stream()
        .map(line -> "  " + line + ";\n")
        .collect(Collectors.joining("", network.directed() ? "digraph {\n" : "graph {\n", "}\n"));
  }

  static String spaced(IntStream numbers) {
    return numbers.mapToObj(Integer::toString).collect(Collectors.joining(" ", "", "\n"));
  }

  private List<Column> variables() {
    return network.variables().columns();
  }

  private static String numbers(Factor factor, int first, int count, String between) {
    return IntStream.range(first, first + count)
        .mapToObj(entry -> number(factor.logValue(entry)))
        .collect(Collectors.joining(between));
  }

  private static String number(double log) {
    double value = Math.exp(log);
    if (Double.isFinite(log) && !(value > 0 && Double.isFinite(value))) {
      throw new InputException(
          "a potential of exp("
              + Messages.number(log)
              + ") is beyond what the file's numbers can hold");
    }
    return Double.toString(
            Math.min(Double.MAX_VALUE, new BigDecimal(value).round(DIGITS).doubleValue()))
        .replace('E', 'e');
  }

  private static String listed(Stream<String> names) {
    return names.collect(Collectors.joining(", "));
  }

  private static String inDot(String name) {
    return '"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static String element(String tag, String content) {
    if (content
        .chars()
        .anyMatch(character -> character < ' ' && character != '\n' && character != '\t')) {
      throw new InputException("XML cannot hold the name " + Messages.quoted(content));
    }
    return "  <%1$s>%2$s</%1$s>\n"
        .formatted(tag, content.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
  }
}
