package org.neboa.domain.internal.families.nadek;

import static org.neboa.domain.TrainingSettings.BATCH;
import static org.neboa.domain.TrainingSettings.EPOCHS;
import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.PATIENCE;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.HIDDEN;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.LAYERS;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Orderless;
import org.neboa.domain.OrderlessFamily;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.training.Centring;

/**
 * NADE-k (Raiko, Yao, Cho and Bengio 2014): one network, applied k times to its own guesses.
 *
 * <pre>
 * x_0 = m v + (1 - m) mean
 * l_t = b + V layers(c1 + x_(t-1) W1)
 * x_t = m v + (1 - m) sigmoid(l_t)
 * P(v_i = 1 | the cells in m) = sigmoid(l_k)_i
 * </pre>
 */
public final class NadeK extends OrderlessFamily {
  private static final Setting<Integer> K =
      Setting.integer("k", 1, 100, "passes through the network");
  private static final Setting<Double> ALL_PASSES =
      Setting.share(
              "all-passes",
              "the first share of training, which takes the mean loss over the passes")
          .byDefault(0.5);

  @Override
  public String name() {
    return "nade-k";
  }

  @Override
  public String summary() {
    return "Iterative orderless NADE and its ensembles: exact log-density, any blanks";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(K, HIDDEN, LAYERS.byDefault(1), Centring.CENTRED, ALL_PASSES);
  }

  @Override
  protected Settings suit(Settings settings, Table train) {
    Settings batched = settings.suggest(BATCH, 100);
    Settings timed = batched.suggest(EPOCHS, TrainingSettings.usualEpochs(batched, train.rows()));
    boolean narrow = train.width() < 50;
    // Stopping early could come before the part in which the last pass is trained alone.
    return timed
        .suggest(K, narrow ? 2 : 5)
        .suggest(PATIENCE, timed.get(EPOCHS))
        .suggest(HIDDEN, Math.max(128, Math.min(500, 4 * train.width())))
        .suggest(LEARNING_RATE, narrow ? 0.02 : 0.003);
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    Stream<Parameter> inputs =
        Stream.of(
            Parameter.normal("W1", Math.sqrt(1.0 / columns), columns, settings.get(HIDDEN)),
            new Parameter(
                Parameter.FIXED + "mean",
                Shape.of(columns),
                (train, randomness) -> Bernoulli.baseRates(train)));
    return Stream.concat(inputs, HiddenLayers.parameters(settings, columns)).toList();
  }

  @Override
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Settings settings, Table train) {
    return Centring.ifAsked(
        settings, train, (centring, p) -> p.with("c1", centring.bias(p.get("c1"), p.get("W1"))));
  }

  @Override
  protected Orderless network(Settings settings) {
    return new Network(
        new HiddenLayers(settings.get(LAYERS), Tensor::tanh),
        settings.get(K),
        settings.get(ALL_PASSES));
  }

  private record Network(HiddenLayers stack, int passes, double allPasses) implements Orderless {
    /** The first layer's input sums at the last pass. */
    private Tensor iterate(
        Named<Tensor> p, Named<Tensor> observed, Consumer<Tensor> earlierLogits) {
      Tensor unknown = observed.get("m").complement();
      UnaryOperator<Tensor> sums =
          guess ->
              observed.get("vm").plus(unknown.times(guess)).matmul(p.get("W1")).plus(p.get("c1"));
      Tensor a = sums.apply(p.get(Parameter.FIXED + "mean"));
      for (int t = 1; t < passes; t++) {
        Tensor logits = stack.logits(p, a);
        earlierLogits.accept(logits);
        a = sums.apply(logits.sigmoid());
      }
      return a;
    }

    @Override
    public Tensor logits(Named<Tensor> p, Tensor v, Tensor m) {
      return stack.logits(p, iterate(p, observe(p, v, m), earlier -> {}));
    }

    /** The mean over the passes for the first part of training, and then the last pass alone. */
    @Override
    public Tensor trainingLogMass(Named<Tensor> p, Tensor v, Tensor m, Tensor done) {
      if (allPasses == 0) {
        return Orderless.super.trainingLogMass(p, v, m, done);
      }
      List<Tensor> earlier = new ArrayList<>();
      Tensor a = iterate(p, observe(p, v, m), logits -> earlier.add(Bernoulli.logMass(logits, v)));
      Tensor last = Bernoulli.logMass(stack.logits(p, a), v);
      Tensor mean = earlier.stream().reduce(last, Tensor::plus).times(1.0 / passes);
      return last.plus(mean.minus(last).times(done.scalar(allPasses).greaterThan(done)));
    }

    @Override
    public Named<Tensor> observe(Named<Tensor> p, Tensor v, Tensor m) {
      return Named.of("vm", v.times(m)).with("m", m);
    }

    @Override
    public Block block(Named<Tensor> p, Tensor positions) {
      IntFunction<Named<Tensor>> outputs = HiddenLayers.outputsAt(p, positions);
      Tensor places = Tensor.oneHot(positions, p.get("b").extent(0), p.get("b").type());
      return new Block() {
        @Override
        public Tensor logit(Named<Tensor> observed, int k) {
          return stack.logits(outputs.apply(k), iterate(p, observed, earlier -> {}));
        }

        @Override
        public Named<Tensor> reveal(Named<Tensor> observed, int k, Tensor bit, Tensor m) {
          Tensor here = m.times(places.slice(0, k, k + 1));
          return observe(p, bit, here).mapNamed((name, added) -> observed.get(name).plus(added));
        }
      };
    }
  }
}
