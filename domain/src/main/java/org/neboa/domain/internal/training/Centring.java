package org.neboa.domain.internal.training;

import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;

/**
 * Training as if each input were measured from its column's mean. The model is the same, but
 * learning is faster, since a weight's gradient no longer mostly repeats its bias's.
 */
public record Centring(Array means) {
  public static final Setting<Boolean> CENTRED =
      Setting.flag("centred", "train on bits measured from their columns' means").byDefault(false);

  /** The change of coordinates if the settings ask for one, and else none. */
  public static UnaryOperator<Named<Tensor>> ifAsked(
      Settings settings, Table train, BiFunction<Centring, Named<Tensor>, Named<Tensor>> toModel) {
    if (!settings.get(CENTRED)) {
      return UnaryOperator.identity();
    }
    Centring centring = new Centring(Array.vector(Bernoulli.baseRates(train)));
    return p -> toModel.apply(centring, p);
  }

  /** The bias that makes {@code v W + bias} equal {@code (v - means) W + c}. */
  public Tensor bias(Tensor c, Tensor W) {
    return c.minus(constant(W).reshape(1, W.extent(0)).matmul(W).reshape(W.extent(1)));
  }

  /** Each row of W times its column's mean. */
  public Tensor times(Tensor W) {
    return W.times(constant(W).reshape(W.extent(0), 1));
  }

  private Tensor constant(Tensor like) {
    return Tensor.constant(means.cast(like.type()));
  }
}
