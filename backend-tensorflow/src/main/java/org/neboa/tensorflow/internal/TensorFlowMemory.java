package org.neboa.tensorflow.internal;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Named;
import org.tensorflow.Operation;
import org.tensorflow.Output;
import org.tensorflow.Result;
import org.tensorflow.Session;
import org.tensorflow.proto.ConfigProto;
import org.tensorflow.proto.GPUOptions;
import org.tensorflow.proto.GraphDef;

/**
 * One TensorFlow session. The state lives in its variables, which stay on the device. Each program
 * adds nodes to its graph, and a run transfers only the inputs and outputs.
 */
final class TensorFlowMemory implements Backend.Memory {
  private final org.tensorflow.Graph graph = new org.tensorflow.Graph();
  private final Nodes nodes;
  private final Session session;
  private final Named<Nodes.Variable> variables;
  private final Named<Output<?>> current;

  TensorFlowMemory(Named<Array> state, Device device, int threads) {
    nodes = new Nodes(graph, device);
    session = new Session(graph, config(device, threads));
    variables = state.map(array -> nodes.variable(array.type(), array.shape()));
    current = variables.map(nodes::read);
    Named<Output<?>> initial = state.map(array -> nodes.placeholder(array.type(), array.shape()));
    run(initial, state, assign(initial, List.of()), Named.none());
  }

  static ConfigProto config(Device device, int threads) {
    ConfigProto.Builder config = ConfigProto.newBuilder();
    config.setIntraOpParallelismThreads(threads).setInterOpParallelismThreads(threads);
    if (device == Device.GPU) {
      config.setGpuOptions(GPUOptions.newBuilder().setAllowGrowth(true));
    } else {
      config.putDeviceCount("GPU", 0);
    }
    return config.build();
  }

  @Override
  public Backend.Program compile(Graph step) {
    Map<Graph.Value, Output<?>> values = new HashMap<>();
    Function<Graph.Value, Output<?>> find = value -> requireNonNull(values.get(value));
    step.state().forEach((name, value) -> values.put(value, current.get(name)));
    step.inputs().values().forEach(x -> values.put(x, nodes.placeholder(x.type(), x.shape())));
    step.constants().forEach((value, array) -> values.put(value, nodes.constant(array)));
    Primitives primitives = new Primitives(nodes);
    for (Graph.Node node : step.nodes()) {
      List<Output<?>> results = primitives.build(node, node.operands().stream().map(find).toList());
      for (int i = 0; i < results.size(); i++) {
        values.put(node.results().get(i), results.get(i));
      }
    }
    Named<Output<?>> feeds = step.inputs().map(find);
    // TensorFlow refuses to fetch what is fed, so every output is a node of its own.
    Named<Output<?>> fetches =
        step.outputs().map(find).map(output -> nodes.apply("Identity", output));
    List<Operation> targets =
        assign(step.updates().map(find), current.only(step.updates()::has).values());
    return inputs -> run(feeds, inputs, targets, fetches);
  }

  @Override
  public Named<Array> download() {
    return run(Named.none(), Named.none(), List.of(), current);
  }

  @Override
  public void close() {
    session.close();
    graph.close();
  }

  GraphDef definition() {
    return graph.toGraphDef();
  }

  private List<Operation> assign(Named<Output<?>> updates, List<Output<?>> afterReads) {
    return updates.mapNamed((name, x) -> nodes.assign(variables.get(name), x, afterReads)).values();
  }

  private Named<Array> run(
      Named<Output<?>> feeds, Named<Array> in, List<Operation> targets, Named<Output<?>> fetches) {
    if (targets.isEmpty() && fetches.names().isEmpty()) {
      return Named.none();
    }
    Named<org.tensorflow.Tensor> fed = in.map(Transfers::toTensor);
    try {
      Session.Runner runner = session.runner();
      feeds.forEach((name, placeholder) -> runner.feed(placeholder, fed.get(name)));
      targets.forEach(runner::addTarget);
      fetches.values().forEach(runner::fetch);
      try (Result result = runner.run()) {
        List<String> order = List.copyOf(fetches.names());
        return fetches.mapNamed((name, node) -> Transfers.toArray(result.get(order.indexOf(name))));
      }
    } finally {
      fed.values().forEach(org.tensorflow.Tensor::close);
    }
  }
}
