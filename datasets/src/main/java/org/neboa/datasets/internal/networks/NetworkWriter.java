package org.neboa.datasets.internal.networks;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Directed;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;

/** Writes a network as the text of each file format. */
record NetworkWriter(Network network) {
  /** Factors are stored as logarithms, so digits after the 15th are rounding error. */
  private static final MathContext DIGITS = new MathContext(15);

  String bif() {
    StringBuilder text = new StringBuilder();
    BifNames names = new BifNames(network.variables());
    for (Column variable : variables()) {
      String name = names.variable(variable.name());
      String states = variable.stateNames().stream().map(names::state).collect(joining(", "));
      String declaration = "variable %s {\n  type discrete [ %s ] { %s };\n}\n";
      text.append(declaration.formatted(name, variable.states(), states));
    }
    for (int child = 0; child < network.size(); child++) {
      List<Column> parents =
          IntStream.of(network.parents(child)).mapToObj(variables()::get).toList();
      text.append("probability ( ").append(names.variable(name(child)));
      text.append(parents.isEmpty() ? "" : " | ");
      text.append(parents.stream().map(p -> names.variable(p.name())).collect(joining(", ")));
      text.append(" ) {\n");
      Factor table = network.factors().get(child);
      for (int first = 0; first < table.size(); first += network.states(child)) {
        StringJoiner row = new StringJoiner(", ", "(", ")").setEmptyValue("table");
        int stride = table.size();
        for (Column parent : parents) {
          stride /= parent.states();
          row.add(names.state(parent.spell(first / stride % parent.states())));
        }
        text.append("  " + row + " " + numbers(table, first, network.states(child), ", ") + ";\n");
      }
      text.append("}\n");
    }
    return "network neboa {\n}\n" + names.comments() + text;
  }

  String xmlBif() {
    StringBuilder text = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    text.append("<BIF VERSION=\"0.3\">\n<NETWORK>\n<NAME>neboa</NAME>\n");
    for (Column variable : variables()) {
      text.append("<VARIABLE TYPE=\"nature\">\n").append(element("NAME", variable.name()));
      variable.stateNames().forEach(state -> text.append(element("OUTCOME", state)));
      text.append("</VARIABLE>\n");
    }
    for (int child = 0; child < network.size(); child++) {
      Factor table = network.factors().get(child);
      text.append("<DEFINITION>\n").append(element("FOR", name(child)));
      Arrays.stream(network.parents(child)).forEach(i -> text.append(element("GIVEN", name(i))));
      text.append(element("TABLE", numbers(table, 0, table.size(), " "))).append("</DEFINITION>\n");
    }
    return text.append("</NETWORK>\n</BIF>\n").toString();
  }

  String uai() {
    StringBuilder text = new StringBuilder(network.directed() ? "BAYES\n" : "MARKOV\n");
    text.append(network.size()).append('\n');
    text.append(line(variables().stream().mapToInt(Column::states)));
    text.append(network.factors().size()).append('\n');
    for (Factor factor : network.factors()) {
      text.append(line(IntStream.of(ArrayUtils.insert(0, factor.scope(), factor.arity()))));
    }
    for (Factor factor : network.factors()) {
      text.append("\n%s\n%s\n".formatted(factor.size(), numbers(factor, 0, factor.size(), " ")));
    }
    return text.toString();
  }

  /** An arc from each parent or, if undirected, an edge for each pair that shares a factor. */
  String dot() {
    String link = network.directed() ? " -> " : " -- ";
    Set<String> edges = new LinkedHashSet<>();
    for (Factor factor : network.factors()) {
      int[] scope =
          network.directed() ? factor.scope() : Arrays.stream(factor.scope()).sorted().toArray();
      for (int j = network.directed() ? scope.length - 1 : 0; j < scope.length; j++) {
        for (int i = 0; i < j; i++) {
          edges.add(dotName(name(scope[i])) + link + dotName(name(scope[j])));
        }
      }
    }
    String kind = network.directed() ? "digraph" : "graph";
    return dot(kind, network.variables().names(), edges.stream());
  }

  /** An arc with a strength is labelled with it, and is thicker the stronger it is. */
  static String dot(List<String> names, List<Directed.Arc> arcs) {
    Function<Directed.Arc, String> line =
        arc -> dotName(arc.parent()) + " -> " + dotName(arc.child()) + style(arc);
    return dot("digraph", names, arcs.stream().map(line));
  }

  private static String style(Directed.Arc arc) {
    double share = arc.strength().orElse(0);
    String style =
        String.format(Locale.ROOT, " [label=\"%.2f\", penwidth=%.2f]", share, 0.3 + 2.7 * share);
    return arc.strength().isPresent() ? style : "";
  }

  private static String dot(String kind, List<String> names, Stream<String> edges) {
    return Stream.concat(names.stream().map(NetworkWriter::dotName), edges)
        .map(line -> "  " + line + ";\n")
        .collect(joining("", kind + " {\n", "}\n"));
  }

  static String line(IntStream numbers) {
    return numbers.mapToObj(Integer::toString).collect(joining(" ", "", "\n"));
  }

  private String name(int variable) {
    return variables().get(variable).name();
  }

  private List<Column> variables() {
    return network.variables().columns();
  }

  private static String numbers(Factor factor, int first, int count, String between) {
    IntStream entries = IntStream.range(first, first + count);
    return entries.mapToObj(i -> number(factor.logValue(i))).collect(joining(between));
  }

  private static String number(double log) {
    double value = Math.exp(log);
    if (Double.isFinite(log) && !(value > 0 && Double.isFinite(value))) {
      throw new InputException(
          "a potential of exp(" + Messages.number(log) + ") is out of the range of a float64");
    }
    double rounded = new BigDecimal(value).round(DIGITS).doubleValue();
    return Double.toString(Math.min(Double.MAX_VALUE, rounded)).replace('E', 'e');
  }

  private static String dotName(String name) {
    return '"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static String element(String tag, String content) {
    if (content.chars().anyMatch(c -> c < ' ' && c != '\n' && c != '\t')) {
      throw new InputException("XML cannot hold the name " + Messages.quoted(content));
    }
    return "  <%1$s>%2$s</%1$s>\n"
        .formatted(tag, content.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
  }
}
