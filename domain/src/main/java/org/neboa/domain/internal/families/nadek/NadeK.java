package org.neboa.domain.internal.families.nadek;

import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.HIDDEN;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.LAYERS;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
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
import org.neboa.domain.nn.Layer;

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
  private static final String MEAN = Parameter.FIXED + "mean";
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
  protected Settings chooseSettings(Settings settings, Table train) {
    boolean narrow = train.width() < 50;
    // Stopping early could come before the part in which the last pass is trained alone.
    int hidden = Math.max(128, Math.min(500, 4 * train.width()));
    Settings sized = settings.suggest(K, narrow ? 2 : 5).suggest(HIDDEN, hidden);
    Settings paced = sized.suggest(LEARNING_RATE, narrow ? 0.02 : 0.003);
    return TrainingSettings.completeWithoutStopping(paced, train.rows());
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    Layer onePass = HiddenLayers.first(settings, columns).then(layers(settings, columns).logits());
    List<Parameter> all = new ArrayList<>(onePass.parameters());
    all.add(new Parameter(MEAN, Shape.of(columns), (train, random) -> Bernoulli.baseRates(train)));
    return all;
  }

  @Override
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Settings settings, Table train) {
    return Centring.ifAsked(
        settings, train, (centring, p) -> p.with("c1", centring.bias(p.get("c1"), p.get("W1"))));
  }

  @Override
  protected Orderless network(Settings settings) {
    return new Network(settings, settings.get(K), settings.get(ALL_PASSES));
  }

  private static HiddenLayers layers(Settings settings, int columns) {
    return new HiddenLayers(settings, Tensor::tanh, columns);
  }

  private record Network(Settings settings, int passes, double allPasses) implements Orderless {
    /** The first layer's sums at the last pass. */
    private Tensor iterate(Named<Tensor> p, Named<Tensor> observed, Consumer<Tensor> earlier) {
      Tensor unknown = observed.get("m").complement();
      Layer first = HiddenLayers.first(settings, unknown.extent(1));
      UnaryOperator<Tensor> sums =
          guess -> first.apply(p, observed.get("vm").plus(unknown.times(guess)));
      Tensor a = sums.apply(p.get(MEAN));
      for (int t = 1; t < passes; t++) {
        Tensor logits = above(p).logits().apply(p, a);
        earlier.accept(logits);
        a = sums.apply(logits.sigmoid());
      }
      return a;
    }

    private HiddenLayers above(Named<Tensor> p) {
      return layers(settings, p.get("b").extent(0));
    }

    @Override
    public Tensor logits(Named<Tensor> p, Tensor v, Tensor m) {
      return above(p).logits().apply(p, iterate(p, observe(p, v, m), earlier -> {}));
    }

    /** The mean over the passes for the first part of training, and then the last pass alone. */
    @Override
    public Tensor trainingLogMass(Named<Tensor> p, Tensor v, Tensor m, Tensor done) {
      if (allPasses == 0) {
        return Orderless.super.trainingLogMass(p, v, m, done);
      }
      List<Tensor> earlier = new ArrayList<>();
      Tensor a = iterate(p, observe(p, v, m), logits -> earlier.add(Bernoulli.logMass(logits, v)));
      Tensor last = Bernoulli.logMass(above(p).logits().apply(p, a), v);
      Tensor mean = earlier.stream().reduce(last, Tensor::plus).times(1.0 / passes);
      return last.plus(mean.minus(last).times(done.scalar(allPasses).greaterThan(done)));
    }

    @Override
    public Named<Tensor> observe(Named<Tensor> p, Tensor v, Tensor m) {
      return Named.of("vm", v.times(m)).with("m", m);
    }

    @Override
    public Block block(Named<Tensor> p, Tensor positions) {
      BiFunction<Tensor, Integer, Tensor> logit = above(p).logitAt(p, positions);
      Tensor places = Tensor.oneHot(positions, p.get("b").extent(0), p.get("b").type());
      return new Block() {
        @Override
        public Tensor logit(Named<Tensor> observed, int k) {
          return logit.apply(iterate(p, observed, earlier -> {}), k);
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
