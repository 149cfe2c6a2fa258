package org.neboa.api.tensor;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A step with extra outputs for its author: the tensors that it prints and, if asked, a count of
 * the NaNs in every tensor. They are ordinary outputs, so this works on any backend.
 */
final class Inspection implements Step {
  private static final ThreadLocal<Inspection> TRACING = new ThreadLocal<>();
  private static final String PRINTED = "inspection/printed/";
  private static final String NAN_COUNTS = "inspection/nan-counts";
  private static final int VALUES_SHOWN = 10;

  private final Step step;
  private final boolean checksNaN;
  private final List<Map.Entry<String, Tensor>> printed = new ArrayList<>();
  private final Map<Tensor, String> locations = new HashMap<>();
  private final List<Tensor> results = new ArrayList<>();
  private List<Tensor> counted = List.of();

  Inspection(Step step, boolean checksNaN) {
    this.step = step;
    this.checksNaN = checksNaN;
  }

  static void print(String name, Tensor tensor) {
    Inspection current = TRACING.get();
    if (current != null) {
      current.printed.add(Map.entry(name, tensor));
    }
  }

  /** Remembers which line of code made a tensor, if its step is being checked for NaN. */
  static Tensor located(Tensor tensor) {
    Inspection current = TRACING.get();
    if (current != null && current.checksNaN) {
      StackWalker.getInstance()
          .walk(frames -> frames.filter(frame -> !isPlumbing(frame.getClassName())).findFirst())
          .ifPresent(
              at -> current.locations.put(tensor, at.getFileName() + ":" + at.getLineNumber()));
    }
    return tensor;
  }

  @Override
  public Result apply(Named<Tensor> state, Named<Tensor> inputs) {
    Result result;
    TRACING.set(this);
    try {
      result = step.apply(state, inputs);
    } finally {
      TRACING.remove();
    }
    if (checksNaN) {
      results.addAll(result.outputs().values());
      results.addAll(result.updates().values());
      counted = Tensor.ancestry(results, tensor -> tensor.origin().operands());
      if (!counted.isEmpty()) {
        List<Tensor> counts = counted.stream().map(Inspection::nanCount).toList();
        result = result.and(NAN_COUNTS, Tensor.concat(0, counts));
      }
    }
    for (int i = 0; i < printed.size(); i++) {
      result = result.and(PRINTED + i, printed.get(i).getValue());
    }
    return result;
  }

  /** The program of this step, made to report its extra outputs and return only the others. */
  Backend.Program reporting(Backend.Program program) {
    if (printed.isEmpty() && counted.isEmpty()) {
      return program;
    }
    return inputs -> {
      Named<Array> outputs = program.run(inputs);
      for (int i = 0; i < printed.size(); i++) {
        System.err.println(printed.get(i).getKey() + ": " + summary(outputs.get(PRINTED + i)));
      }
      if (outputs.has(NAN_COUNTS)) {
        requireNoNaN(outputs.get(NAN_COUNTS));
      }
      return outputs.only(name -> !name.startsWith(PRINTED) && !name.equals(NAN_COUNTS));
    };
  }

  /** Follows NaN back from the results, so one that a {@code select} discards does not count. */
  private void requireNoNaN(Array counts) {
    IntStream places = IntStream.range(0, counted.size()).filter(i -> counts.get(i) > 0);
    Set<Tensor> withNaN = places.mapToObj(counted::get).collect(Collectors.toSet());
    UnaryOperator<List<Tensor>> tainted = all -> all.stream().filter(withNaN::contains).toList();
    List<Tensor> trail =
        Tensor.ancestry(tainted.apply(results), x -> tainted.apply(x.origin().operands()));
    if (trail.isEmpty()) {
      return;
    }
    Tensor first = trail.get(0);
    if (!(first.origin() instanceof Origin.Primitive made)) {
      throw new ArithmeticException(
          "NaN was already in a weight, input or constant of the step, of " + first);
    }
    String op = made.op().name().toLowerCase(Locale.ROOT);
    String of = made.operands().stream().map(Tensor::toString).collect(Collectors.joining(" and "));
    String line = locations.getOrDefault(first, "an unknown line");
    throw new ArithmeticException("NaN first comes from %s of %s, at %s".formatted(op, of, line));
  }

  private static Tensor nanCount(Tensor tensor) {
    Tensor x = tensor.type().isFloat() ? tensor : tensor.cast(FLOAT64);
    return x.equalTo(x).complement().sum().cast(FLOAT64).reshape(1);
  }

  private static String summary(Array array) {
    double[] values = array.toDoubles();
    DoubleSummaryStatistics numbers =
        Arrays.stream(values).filter(x -> !Double.isNaN(x)).summaryStatistics();
    String range = digits(numbers.getMin()) + " to " + digits(numbers.getMax());
    List<String> shown =
        Arrays.stream(values).limit(VALUES_SHOWN).mapToObj(Inspection::digits).toList();
    String start = String.join(" ", shown) + (values.length > VALUES_SHOWN ? " ..." : "");
    return "%s, from %s, %s NaN: %s"
        .formatted(array, range, values.length - numbers.getCount(), start);
  }

  private static String digits(double x) {
    return String.format(Locale.ROOT, "%.6g", x);
  }

  private static boolean isPlumbing(String className) {
    Stream<Class<?>> own = Stream.of(Inspection.class, Operations.class, Tensor.class);
    return className.startsWith("java.") || own.map(Class::getName).anyMatch(className::equals);
  }
}
