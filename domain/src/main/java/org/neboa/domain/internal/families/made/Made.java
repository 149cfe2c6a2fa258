package org.neboa.domain.internal.families.made;

import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.HIDDEN;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.LAYERS;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.AutoregressiveFamily;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.autoregressive.DirectLinks;
import org.neboa.domain.internal.frameworks.autoregressive.LogitTerm;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.training.Centring;
import org.neboa.domain.nn.Dropout;
import org.neboa.domain.nn.Masks;

/**
 * MADE (Germain, Gregor, Murray and Larochelle 2015): an autoencoder, masked so that an output
 * hears only earlier inputs. A hidden unit of degree d reads the first d inputs, or the units below
 * it of degree at most d, and feeds the outputs after them. Degrees are spread evenly, not drawn.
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
  protected Settings suit(Settings settings, Table train) {
    return settings
        .suggest(HIDDEN, Math.max(64, Math.min(1000, 4 * train.width())))
        .suggest(LEARNING_RATE, 0.003)
        .suggest(WEIGHT_DECAY, TrainingSettings.usualDecay(0.1, 2.5, train));
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    Stream<Parameter> inputs =
        Stream.of(
                Parameter.normal("W1", Math.sqrt(1.0 / columns), columns, settings.get(HIDDEN)),
                DirectLinks.AROUND.parameter(columns))
            .limit(settings.get(DIRECT) ? 2 : 1);
    return Stream.concat(inputs, HiddenLayers.parameters(settings, columns)).toList();
  }

  @Override
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Settings settings, Table train) {
    return Centring.ifAsked(
        settings,
        train,
        (centring, p) -> {
          Named<Tensor> hidden = p.with("c1", centring.bias(p.get("c1"), masked(p).get("W1")));
          return settings.get(DIRECT)
              ? hidden.with("b", centring.bias(p.get("b"), DirectLinks.AROUND.weights(p)))
              : hidden;
        });
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    LogitTerm network = new Network(settings.get(LAYERS));
    return (settings.get(DIRECT) ? network.plus(DirectLinks.AROUND) : network)
        .conditionals(settings.get(Dropout.RATE));
  }

  private static Named<Tensor> masked(Named<Tensor> p) {
    int D = p.get("W1").extent(0);
    int H = p.get("W1").extent(1);
    DType type = p.get("W1").type();
    int[] position = IntStream.range(0, D).toArray();
    int[] degree = IntStream.range(0, H).map(j -> 1 + (int) ((long) j * (D - 1) / H)).toArray();
    Tensor reads = Masks.before(position, degree, type);
    Tensor between = Masks.before(Arrays.stream(degree).map(d -> d - 1).toArray(), degree, type);
    return p.mapNamed(
        (name, weights) ->
            switch (name) {
              case "W1" -> weights.times(reads);
              case "W2", "W3", "W4" -> weights.times(between);
              case "V" -> weights.times(reads.complement());
              default -> weights;
            });
  }

  /** Drawing carries the first layer's sums, and computes one output at a time. */
  private record Network(int layers) implements LogitTerm {
    @Override
    public Tensor logits(Named<Tensor> parameters, Tensor v, Dropout dropout) {
      Named<Tensor> p = masked(parameters);
      return new HiddenLayers(layers, a -> dropout.apply(a.relu()))
          .logits(p, v.matmul(p.get("W1")).plus(p.get("c1")));
    }

    @Override
    public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
      return Named.of("a", p.get("c1").broadcastTo(Shape.of(rows, p.get("c1").extent(0))));
    }

    @Override
    public Recurrence block(Named<Tensor> parameters, Tensor positions) {
      Named<Tensor> p = masked(parameters);
      IntFunction<Named<Tensor>> outputs = HiddenLayers.outputsAt(p, positions);
      Tensor W = p.get("W1").gather(positions);
      return new Recurrence() {
        @Override
        public Tensor logit(Named<Tensor> carried, int k) {
          return new HiddenLayers(layers, Tensor::relu).logits(outputs.apply(k), carried.get("a"));
        }

        @Override
        public Named<Tensor> advance(Named<Tensor> carried, int k, Tensor bit) {
          return carried.with("a", carried.get("a").plus(bit.times(W.slice(0, k, k + 1))));
        }
      };
    }
  }
}
