package org.neboa.domain.internal.families.made;

import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.HIDDEN;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.LAYERS;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.AutoregressiveFamily;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.autoregressive.DirectLinks;
import org.neboa.domain.internal.frameworks.autoregressive.LogitTerm;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.training.Centring;
import org.neboa.domain.nn.Dropout;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.Linear;
import org.neboa.domain.nn.MaskedLinear;

/**
 * MADE (Germain, Gregor, Murray and Larochelle 2015): an autoencoder whose masks M let each output
 * depend only on earlier inputs.
 *
 * <pre>
 * h_1 = relu(c1 + v (W1 * M)),  h_l = relu(cl + h_(l-1) (Wl * M))
 * P(v_i = 1 | v_1..v_(i-1)) = sigmoid(b + h_L (V * M)' + v (A * M))_i
 * </pre>
 *
 * <p>The hidden units' degrees are spread evenly, where the paper draws them.
 */
public final class Made extends AutoregressiveFamily {
  private static final Setting<Boolean> DIRECT = DirectLinks.DIRECT.byDefault(true);

  @Override
  public String name() {
    return "made";
  }

  @Override
  public String summary() {
    return "Masked autoencoder: exact log-density in one pass";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HIDDEN, LAYERS.byDefault(1), DIRECT, Dropout.RATE, Centring.CENTRED);
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    return settings
        .suggest(HIDDEN, Math.max(64, Math.min(1000, 4 * train.width())))
        .suggest(LEARNING_RATE, 0.003)
        .suggest(WEIGHT_DECAY, TrainingSettings.usualDecay(0.1, 2.5, train));
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    List<Parameter> all = new ArrayList<>(Autoencoder.of(settings, columns).whole().parameters());
    if (settings.get(DIRECT)) {
      all.add(DirectLinks.AROUND.parameter(columns));
    }
    return all;
  }

  @Override
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Settings settings, Table train) {
    return Centring.ifAsked(settings, train, (centring, p) -> uncentred(settings, centring, p));
  }

  private static Named<Tensor> uncentred(Settings settings, Centring centring, Named<Tensor> p) {
    Tensor W1 = Autoencoder.of(settings, p.get("b").extent(0)).first().weights(p);
    Named<Tensor> hidden = p.with("c1", centring.bias(p.get("c1"), W1));
    return settings.get(DIRECT)
        ? hidden.with("b", centring.bias(p.get("b"), DirectLinks.AROUND.weights(p)))
        : hidden;
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    LogitTerm network = new Network(settings);
    return settings.get(DIRECT) ? network.plus(DirectLinks.AROUND) : network;
  }

  private record Autoencoder(Linear first, HiddenLayers rest) {
    static Autoencoder of(Settings settings, int columns) {
      int[] input = Vectors.ints(columns, i -> i + 1);
      int[] hidden = MaskedLinear.hiddenDegrees(settings.get(HIDDEN), columns);
      int[] output = Vectors.range(columns);
      Layer activation = Layer.of(Tensor::relu).then(new Dropout(settings.get(Dropout.RATE)));
      Layer stack =
          HiddenLayers.stack(settings, activation, own -> new MaskedLinear(own, hidden, hidden));
      Linear first = new MaskedLinear(HiddenLayers.first(settings, columns), input, hidden);
      Linear last = new MaskedLinear(HiddenLayers.output(settings, columns), hidden, output);
      return new Autoencoder(first, new HiddenLayers(stack, last));
    }

    Layer whole() {
      return first.then(rest.logits());
    }
  }

  /** Drawing carries the first layer's sums, and computes one output at a time. */
  private record Network(Settings settings) implements LogitTerm {
    @Override
    public Tensor logits(Named<Tensor> p, Tensor v) {
      return Autoencoder.of(settings, v.extent(1)).whole().apply(p, v);
    }

    @Override
    public Tensor trainingLogits(Named<Tensor> p, Tensor v, Draws draws) {
      return Autoencoder.of(settings, v.extent(1)).whole().bind(p, Optional.of(draws)).apply(v);
    }

    @Override
    public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
      return Named.of("a", p.get("c1").broadcastTo(Shape.of(rows, p.get("c1").extent(0))));
    }

    @Override
    public Recurrence block(Named<Tensor> p, Tensor positions) {
      Autoencoder layers = Autoencoder.of(settings, p.get("b").extent(0));

      Tensor W = layers.first().weights(p).gather(positions);
      return LogitTerm.summing("a", W, layers.rest().logitAt(p, positions));
    }
  }
}
