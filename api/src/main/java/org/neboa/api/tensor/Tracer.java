package org.neboa.api.tensor;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Turns a step into a graph, choosing between each kernel and its definition. */
final class Tracer {
  private final Set<Kernel> offered;
  private final Map<Tensor, Graph.Value> values = new HashMap<>();
  private final IdentityHashMap<List<Tensor>, Graph.Call> calls = new IdentityHashMap<>();
  private final Map<Graph.Value, Array> constants = new LinkedHashMap<>();
  private final List<Graph.Node> nodes = new ArrayList<>();

  /** A product that a step asks for twice, as the sweeps of mean field do, is made once. */
  private final Map<List<?>, Graph.Value> products = new HashMap<>();

  private int nextId;

  /** What a program is specialised to, for each of its inputs and pieces of state. */
  record Signature(DType type, Shape shape) {
    static Signature of(Array array) {
      return new Signature(array.type(), array.shape());
    }
  }

  private Tracer(Set<Kernel> offered) {
    this.offered = offered;
  }

  static Graph trace(
      Step step, Named<Signature> state, Named<Signature> inputs, Set<Kernel> offered) {
    Tracer tracer = new Tracer(offered);
    Named<Tensor> stateTensors = state.map(tracer::placeholder);
    Named<Tensor> inputTensors = inputs.map(tracer::placeholder);
    Step.Result result = step.apply(stateTensors, inputTensors);
    for (String name : result.updates().names()) {
      Tensor update = result.updates().get(name);
      if (!state.get(name).equals(new Signature(update.type(), update.shape()))) {
        throw new IllegalArgumentException(
            "the state '" + name + "' is " + stateTensors.get(name) + ", not " + update);
      }
    }
    List<Tensor> roots = new ArrayList<>(result.updates().values());
    roots.addAll(result.outputs().values());
    Tensor.ancestry(roots, tracer::operands).forEach(tracer::lower);
    return new Graph(
        stateTensors.map(tracer::value),
        inputTensors.map(tracer::value),
        Collections.unmodifiableMap(tracer.constants),
        List.copyOf(tracer.nodes),
        result.updates().map(tracer::value),
        result.outputs().map(tracer::value),
        !offered.isEmpty());
  }

  private Tensor placeholder(Signature signature) {
    Tensor tensor = new Tensor(signature.type(), signature.shape(), new Origin.Placeholder());
    values.put(tensor, fresh(tensor));
    return tensor;
  }

  private List<Tensor> operands(Tensor tensor) {
    if (transposesTwice(tensor)) {
      return tensor.origin().operands().get(0).origin().operands();
    }
    return tensor.origin() instanceof Origin.Fused fused && offered.contains(fused.kernel())
        ? fused.arguments()
        : tensor.origin().operands();
  }

  /** Such a pair is left out: it arises wherever two layers lay their rows along different axes. */
  private static boolean transposesTwice(Tensor tensor) {
    return transposes(tensor) && transposes(tensor.origin().operands().get(0));
  }

  private static boolean transposes(Tensor tensor) {
    return tensor.origin() instanceof Origin.Primitive primitive
        && primitive.op() == Op.TRANSPOSE
        && primitive.attributes().equals(List.of(1, 0));
  }

  private void lower(Tensor tensor) {
    Origin origin = tensor.origin();
    List<Graph.Value> operands = operands(tensor).stream().map(this::value).toList();
    if (origin instanceof Origin.Constant constant) {
      values.put(tensor, fresh(tensor));
      constants.put(value(tensor), constant.value());
    } else if (origin instanceof Origin.Primitive primitive && !transposesTwice(tensor)) {
      Function<Object, Graph.Value> apply =
          any -> {
            Graph.Value result = fresh(tensor);
            nodes.add(new Graph.Apply(primitive.op(), operands, primitive.attributes(), result));
            return result;
          };
      List<?> key = List.of(operands, primitive.attributes());
      values.put(
          tensor,
          primitive.op() == Op.MATMUL ? products.computeIfAbsent(key, apply) : apply.apply(key));
    } else if (origin instanceof Origin.Fused fused && offered.contains(fused.kernel())) {
      Graph.Call call = calls.computeIfAbsent(fused.arguments(), key -> call(fused, operands));
      values.put(tensor, call.results().get(fused.result()));
    } else if (!(origin instanceof Origin.Placeholder)) {
      values.put(tensor, operands.get(0));
    }
  }

  private Graph.Call call(Origin.Fused fused, List<Graph.Value> operands) {
    List<Graph.Value> results = fused.definition().stream().map(this::fresh).toList();
    Graph.Call call = new Graph.Call(fused.kernel(), operands, results);
    nodes.add(call);
    return call;
  }

  private Graph.Value fresh(Tensor tensor) {
    return new Graph.Value(nextId++, tensor.type(), tensor.shape());
  }

  private Graph.Value value(Tensor tensor) {
    Graph.Value value = values.get(tensor);
    if (value == null) {
      throw new IllegalArgumentException("a tensor of another step was used: " + tensor);
    }
    return value;
  }
}
