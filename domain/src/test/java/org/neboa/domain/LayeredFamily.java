package org.neboa.domain;

import java.util.List;
import java.util.function.Function;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;

/** A neural family of any layers, written as an outsider would. */
final class LayeredFamily extends NeuralFamily {
  private final Function<Columns, Layer> network;

  LayeredFamily(Order order, Function<Columns, Layer> network) {
    super(order);
    this.network = network;
  }

  @Override
  public String name() {
    return "layered";
  }

  @Override
  public String summary() {
    return "Layers from the public package";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of();
  }

  @Override
  protected Layer network(Columns columns, Settings settings) {
    return network.apply(columns);
  }
}
