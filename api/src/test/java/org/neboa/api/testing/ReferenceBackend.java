package org.neboa.api.testing;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Named;

/** The port in plain Java: slow, and short enough to check by eye. It computes in float64. */
public final class ReferenceBackend implements Backend {
  public static Engine engine() {
    return new Engine(new ReferenceBackend(), Engine.Kernels.COMPOSED, FLOAT64);
  }

  @Override
  public String name() {
    return "reference";
  }

  @Override
  public String version() {
    return "plain Java";
  }

  @Override
  public Device device() {
    return Device.CPU;
  }

  @Override
  public Memory upload(Named<Array> initial) {
    return new Memory() {
      private volatile Named<Array> state = initial;

      @Override
      public Program compile(Graph graph) {
        return inputs -> {
          Map<Graph.Value, Array> values = new HashMap<>(graph.constants());
          graph.state().forEach((name, value) -> values.put(value, state.get(name)));
          graph.inputs().forEach((name, value) -> values.put(value, inputs.get(name)));
          for (Graph.Node node : graph.nodes()) {
            Graph.Apply apply = (Graph.Apply) node;
            List<Array> operands = apply.operands().stream().map(values::get).toList();
            values.put(apply.result(), ReferencePrimitives.apply(apply, operands));
          }
          state = state.with(graph.updates().map(values::get));
          return graph.outputs().map(values::get);
        };
      }

      @Override
      public Named<Array> download() {
        return state;
      }

      @Override
      public void close() {}
    };
  }
}
