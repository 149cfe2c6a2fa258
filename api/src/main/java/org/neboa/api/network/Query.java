package org.neboa.api.network;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;

/**
 * A question for a network. Immutable; start from {@link #of}.
 *
 * @param evidence the state of each observed variable, by their names
 * @param settings the method's own, such as {@code chains}
 * @param over the variables that {@link Task#MMAP} maximises over, or whose joint distribution
 *     {@link Task#MAR} also gives
 */
public record Query(
    Task task, Method method, Map<String, String> evidence, Settings settings, List<String> over) {
  /** What is asked. */
  public enum Task {
    /** Log Z over the states that fit the evidence; in a Bayesian network, its log-probability. */
    PR,
    /** Each variable's distribution given the evidence. */
    MAR,
    /** The likeliest joint state given the evidence. */
    MAP,
    /** Marginal MAP: the likeliest joint state of some variables, with the others summed out. */
    MMAP;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** How it is answered. */
  public enum Method {
    EXACT,
    GIBBS,
    METROPOLIS,
    MEAN_FIELD,
    IMPORTANCE,
    AIS,
    LOOPY,
    MINI_BUCKET,
    /** Exact if that fits the time and the memory, and otherwise the best of the others. */
    AUTO;

    public boolean answers(Task task) {
      return switch (this) {
        case EXACT, MINI_BUCKET, AUTO -> true;
        case GIBBS, METROPOLIS -> task == Task.MAR || task == Task.MAP;
        case MEAN_FIELD, IMPORTANCE, AIS, LOOPY -> task == Task.MAR || task == Task.PR;
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public Query {
    evidence = Collections.unmodifiableMap(new LinkedHashMap<>(evidence));
    if (!method.answers(task)) {
      throw new InputException(
          "the method %s cannot answer %s; these can: %s"
              .formatted(method, task, Messages.listed(methodsFor(task))));
    }
    over = over.stream().distinct().toList();
    if (!over.isEmpty() && task != Task.MAR && task != Task.MMAP) {
      throw new InputException("only mar and mmap are asked over some variables, not " + task);
    }
  }

  /** Exactly, with no evidence. */
  public static Query of(Task task) {
    return new Query(task, Method.EXACT, Map.of(), Settings.defaults(), List.of());
  }

  /** The names of the methods that answer a task. */
  public static List<String> methodsFor(Task task) {
    Stream<Method> able = Stream.of(Method.values()).filter(method -> method.answers(task));
    return able.map(Method::toString).toList();
  }

  public Query by(Method other) {
    return new Query(task, other, evidence, settings, over);
  }

  /** Over these variables too. */
  public Query over(List<String> variables) {
    List<String> more = Stream.concat(over.stream(), variables.stream()).toList();
    return new Query(task, method, evidence, settings, more);
  }

  public Query given(String variable, String state) {
    Map<String, String> more = new LinkedHashMap<>(evidence);
    String before = more.put(variable, state);
    if (before != null && !before.equals(state)) {
      String states = Messages.quoted(before) + " and " + Messages.quoted(state);
      throw new InputException(
          "the variable " + Messages.quoted(variable) + " is given as both " + states);
    }
    return new Query(task, method, more, settings, over);
  }

  public Query with(Settings more) {
    return new Query(task, method, evidence, settings.with(more.asMap()), over);
  }
}
