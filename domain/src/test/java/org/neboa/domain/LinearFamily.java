package org.neboa.domain;

import java.util.List;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Tensor;

/**
 * The smallest autoregressive family, written as an outsider would, with room for a planted fault.
 */
class LinearFamily extends AutoregressiveFamily {
  @Override
  public String name() {
    return "linear";
  }

  @Override
  public String summary() {
    return "Logistic regressions on the earlier bits";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of();
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    return List.of(Parameter.normal("w", 0.5, columns), Parameter.zeros("b", columns));
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    return (p, v) -> seen(v.times(p.get("w"))).plus(p.get("b"));
  }

  Tensor seen(Tensor weighted) {
    return weighted.cumsum(1, false).minus(weighted);
  }
}
