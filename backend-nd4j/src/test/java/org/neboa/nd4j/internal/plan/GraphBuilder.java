package org.neboa.nd4j.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Shape;

/** Builds a graph of vectors node by node, so that a test controls their exact order. */
final class GraphBuilder {
  private final List<Graph.Node> nodes = new ArrayList<>();
  private Named<Graph.Value> state = Named.none();
  private Named<Graph.Value> inputs = Named.none();
  private Named<Graph.Value> updates = Named.none();
  private int count;

  Graph.Value input(int size) {
    Graph.Value value = value(size);
    inputs = inputs.with("x" + value.id(), value);
    return value;
  }

  Graph.Value state(String name, int size) {
    state = state.with(name, value(size));
    return state.get(name);
  }

  void update(String name, Graph.Value value) {
    updates = updates.with(name, value);
  }

  Graph.Value apply(Op op, int size, Graph.Value... operands) {
    Graph.Value result = value(size);
    nodes.add(new Graph.Apply(op, List.of(operands), List.of(0, 0), result));
    return result;
  }

  /** The new weights, of a kernel whose other operands and results do not matter. */
  Graph.Value adam(Graph.Value weights) {
    Graph.Value result = value(weights.shape().size());
    nodes.add(new Graph.Call(Kernel.ADAM, List.of(weights), List.of(result)));
    return result;
  }

  Graph build(Graph.Value... results) {
    Named<Graph.Value> outputs = Named.none();
    for (Graph.Value result : results) {
      outputs = outputs.with("y" + result.id(), result);
    }
    return new Graph(state, inputs, Map.of(), nodes, updates, outputs, true);
  }

  /** Forty nodes of three sizes, each reading earlier values at random. */
  static Graph random(long seed) {
    Random random = new Random(seed);
    GraphBuilder graph = new GraphBuilder();
    List<Graph.Value> values = new ArrayList<>(List.of(graph.input(2), graph.input(3)));
    List<Op> ops = List.of(Op.ADD, Op.ADD, Op.CONCAT, Op.SLICE, Op.RESHAPE);
    for (int i = 0; i < 40; i++) {
      Op op = ops.get(random.nextInt(ops.size()));
      Graph.Value x = values.get(random.nextInt(values.size()));
      Graph.Value y = values.get(random.nextInt(values.size()));
      int size = op == Op.RESHAPE ? x.shape().size() : 1 + random.nextInt(3);
      values.add(
          op == Op.ADD || op == Op.CONCAT ? graph.apply(op, size, x, y) : graph.apply(op, size, x));
    }
    return graph.build(values.get(10), values.get(25), values.get(41));
  }

  private Graph.Value value(int size) {
    return new Graph.Value(count++, DType.FLOAT32, Shape.of(size));
  }
}
