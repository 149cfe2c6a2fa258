package org.neboa.domain.internal.made;

import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;
import static org.neboa.domain.internal.layers.Stack.HIDDEN;
import static org.neboa.domain.internal.layers.Stack.LAYERS;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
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
import org.neboa.domain.Sweep;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.layers.Masks;
import org.neboa.domain.internal.layers.Stack;

/**
 * MADE (Germain, Gregor, Murray and Larochelle 2015): an autoencoder, masked so that an output
 * hears only earlier inputs. A hidden unit of degree d reads the first d inputs, or the units below
 * it of degree at most d, and feeds the outputs after them. Degrees are spread evenly, not drawn.
 */
public final class Made extends AutoregressiveFamily {
  private static final Setting<Boolean> DIRECT =
      Setting.flag("direct", "add links from the inputs straight to the outputs").byDefault(true);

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
    return List.of(HIDDEN, LAYERS.byDefault(1), DIRECT);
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
                Parameter.zeros("A", columns, columns))
            .limit(settings.get(DIRECT) ? 2 : 1);
    return Stream.concat(inputs, Stack.parameters(settings, columns)).toList();
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    return new Network(new Stack(settings.get(LAYERS), Tensor::relu), settings.get(DIRECT));
  }

  /**
   * Drawing carries the first layer's sums and the direct links', and computes one output at a
   * time.
   */
  private record Network(Stack stack, boolean direct) implements Conditionals, Sweep {
    @Override
    public Tensor logits(Named<Tensor> parameters, Tensor v) {
      Named<Tensor> p = masked(parameters);
      Tensor logits = stack.logits(p, v.matmul(p.get("W1")).plus(p.get("c1")));
      return direct ? logits.plus(v.matmul(p.get("A"))) : logits;
    }

    private Named<Tensor> masked(Named<Tensor> p) {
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
                case "A" -> weights.times(Masks.earlier(D, type));
                default -> weights;
              });
    }

    @Override
    public Sweep sweep() {
      return this;
    }

    @Override
    public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
      Named<Tensor> sums =
          Named.of("W1", p.get("c1").broadcastTo(Shape.of(rows, p.get("c1").extent(0))));
      return direct
          ? sums.with("A", Tensor.filled(p.get("c1").type(), Shape.of(rows, columns), 0))
          : sums;
    }

    @Override
    public Drawn next(Named<Tensor> parameters, Named<Tensor> start, Tensor positions, Tensor u) {
      Named<Tensor> p = masked(parameters);
      IntFunction<Named<Tensor>> outputs = Stack.outputsAt(p, positions);
      Named<Tensor> inputWeights = start.mapNamed((name, sums) -> p.get(name).gather(positions));
      Tensor places = Tensor.oneHot(positions, p.get("b").extent(0), u.type());
      return new Recurrence() {
        @Override
        public Tensor logit(Named<Tensor> sums, int k) {
          Tensor logit = stack.logits(outputs.apply(k), sums.get("W1"));
          return direct
              ? logit.plus(sums.get("A").matmul(places.slice(0, k, k + 1), false, true))
              : logit;
        }

        @Override
        public Named<Tensor> advance(Named<Tensor> sums, int k, Tensor bit) {
          return sums.mapNamed(
              (name, sum) -> sum.plus(bit.times(inputWeights.get(name).slice(0, k, k + 1))));
        }
      }.unroll(start, u);
    }
  }
}
