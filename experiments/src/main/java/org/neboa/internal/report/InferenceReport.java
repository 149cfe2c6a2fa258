package org.neboa.internal.report;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.Kind;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;

/** A network's answer as figures and as lines of text. */
public record InferenceReport(Answer answer, Query query, Network network) {

  /** Log Z, the kind and the diagnostics. */
  public Figures summary() {
    Figures figures = new Figures();
    answer.logZ().ifPresent(logZ -> figures.with("log_z", logZ.value()).withErrors("", logZ));
    figures.with("kind", answer.kind().toString());
    Optional<Kind> ofLogZ = answer.logZ().map(Figure::kind).filter(kind -> kind != answer.kind());
    ofLogZ.ifPresent(kind -> figures.with("log_z_kind", kind.toString()));
    if (query.method() == Query.Method.AUTO) {
      answer.method().ifPresent(used -> figures.with("method", used.toString()));
    }
    for (String name : answer.diagnostics().names()) {
      double value = answer.diagnostics().get(name);
      switch (name) {
        case "width", "i_bound", "iterations" -> figures.with(name, (long) value);
        case "converged" -> figures.with(name, value == 1);
        default -> figures.with(name, value);
      }
    }
    return figures;
  }

  public Figures figures() {
    Figures all = summary();
    answer.marginals().forEach((name, p) -> all.in("marginals").with(name, p.toDoubles()));
    answer.stdErrors().forEach((v, e) -> all.in("marginal_std_errors").with(v, e.toDoubles()));
    answer.assignment().forEach((name, state) -> all.in("assignment").with(name, state));
    if (answer.joint().isPresent()) {
      double[] joint = answer.joint().get().toDoubles();
      all.in("joint").with("variables", query.over()).with("probabilities", joint);
    }
    return answer.warnings().isEmpty() ? all : all.with("warnings", answer.warnings());
  }

  /** The joint distribution if there is one, and else the assignment or the marginals. */
  public List<List<String>> states() {
    return answer.joint().map(this::jointly).orElseGet(this::byVariable);
  }

  private List<List<String>> jointly(Array joint) {
    List<Column> variables = network.variables().columns();
    List<List<String>> states =
        Lists.transform(query.over(), name -> variables.get(network.variable(name)).stateNames());
    List<List<String>> lines = new ArrayList<>();
    lines.add(Stream.concat(query.over().stream(), Stream.of("probability")).toList());
    for (List<String> together : Lists.cartesianProduct(states)) {
      String probability = TextTable.fixed(joint.get(lines.size() - 1), 6);
      lines.add(Stream.concat(together.stream(), Stream.of(probability)).toList());
    }
    return lines;
  }

  private List<List<String>> byVariable() {
    List<List<String>> lines = new ArrayList<>();
    for (Column variable : network.variables().columns()) {
      String name = variable.name();
      if (answer.assignment().has(name)) {
        lines.add(List.of(name, answer.assignment().get(name)));
      }
      for (int state = 0; answer.marginals().has(name) && state < variable.states(); state++) {
        String probability = TextTable.fixed(answer.marginals().get(name).get(state), 6);
        if (answer.stdErrors().has(name)) {
          probability += " +/- " + TextTable.fixed(answer.stdErrors().get(name).get(state), 6);
        }
        lines.add(List.of(state == 0 ? name : "", variable.spell(state), probability));
      }
    }
    return lines;
  }
}
