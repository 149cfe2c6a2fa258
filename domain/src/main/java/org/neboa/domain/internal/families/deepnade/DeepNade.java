package org.neboa.domain.internal.families.deepnade;

import static org.neboa.domain.NeuralFamily.COMPONENTS;
import static org.neboa.domain.NeuralFamily.MIN_SCALE;
import static org.neboa.domain.TrainingSettings.BATCH;
import static org.neboa.domain.TrainingSettings.EPOCHS;
import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.HIDDEN;
import static org.neboa.domain.internal.frameworks.neural.HiddenLayers.LAYERS;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.NeuralFamily;
import org.neboa.domain.Orderless;
import org.neboa.domain.OrderlessFamily;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.training.Centring;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.ColumnDistributions;
import org.neboa.domain.nn.ColumnGroup;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.RunningSum;

/**
 * DeepNADE (Uria, Murray and Larochelle 2014): rectified layers over the observed cells.
 *
 * <pre>
 * a = c1 + (v m) On + ((1 - v) m) Off
 * P(v_i = 1 | the cells in m) = sigmoid(b_i + V_i . layers(a))
 * </pre>
 *
 * <p>The paper's inputs, {@code v m} and {@code m}, span the same functions. This is the network
 * for bits, which takes many columns in one step. Any other table goes to the mixed network below.
 */
public final class DeepNade extends OrderlessFamily {
  /** The mask's weights all get like gradients, so at full scale their joint step is too large. */
  private static final double MASK_SCALE = 0.15;

  @Override
  public String name() {
    return "deep-nade";
  }

  @Override
  public String summary() {
    return "Orderless deep NADE and its ensembles (EoNADE): exact log-density, any columns, any blanks";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HIDDEN, LAYERS.byDefault(2), Centring.CENTRED, COMPONENTS, MIN_SCALE);
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return rows;
  }

  @Override
  protected Model fit(Settings settings, Table rows, FitContext context) {
    return rows.schema().allAre(Column.Type.BINARY)
        ? super.fit(settings, rows, context)
        : new Mixed().estimator(settings).fit(rows, context);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    boolean areBits = snapshot.schema().allAre(Column.Type.BINARY);
    return areBits ? super.model(snapshot) : new Mixed().restore(snapshot);
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    Settings wide = settings.suggest(HIDDEN, Math.max(64, Math.min(500, 4 * train.width())));
    Settings sized = wide.suggest(BATCH, train.rows() < 20_000 ? 100 : 250);
    // Each update sees one of the row's many conditioning sets, so wide rows need many more epochs.
    int epochs = Math.max(train.width() / 3, TrainingSettings.usualEpochs(sized, train.rows()));
    return sized.suggest(EPOCHS, epochs).suggest(LEARNING_RATE, 0.0015).suggest(WEIGHT_DECAY, 0.02);
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    int hidden = settings.get(HIDDEN);
    List<Parameter> all = new ArrayList<>();
    all.add(Parameter.normal("On", Math.sqrt(0.5 / columns), columns, hidden));
    all.add(Parameter.normal("Off", Math.sqrt(0.5 / columns), columns, hidden));
    all.add(Parameter.zeros("c1", hidden));
    all.addAll(layers(settings, columns).logits().parameters());
    return all;
  }

  /** Centred training moves the weights of the inputs {@code (v - mean) m} and {@code scale m}. */
  @Override
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Settings settings, Table train) {
    return Centring.ifAsked(settings, train, DeepNade::uncentred);
  }

  private static Named<Tensor> uncentred(Centring centring, Named<Tensor> p) {
    Tensor off = p.get("Off").times(MASK_SCALE).minus(centring.times(p.get("On")));
    return p.with("On", off.plus(p.get("On"))).with("Off", off);
  }

  @Override
  protected Orderless network(Settings settings) {
    return new Network(settings);
  }

  private static HiddenLayers layers(Settings settings, int columns) {
    return new HiddenLayers(settings, Tensor::relu, columns);
  }

  private record Network(Settings settings) implements Orderless {
    @Override
    public Tensor logits(Named<Tensor> p, Tensor v, Tensor m) {
      return layers(settings, v.extent(1)).logits().apply(p, observe(p, v, m).get("a"));
    }

    @Override
    public Named<Tensor> observe(Named<Tensor> p, Tensor v, Tensor m) {
      Tensor on = v.times(m);
      return Named.of(
          "a", on.matmul(p.get("On")).plus(m.minus(on).matmul(p.get("Off"))).plus(p.get("c1")));
    }

    /** The first layer is a running sum, and a position computes only its own output. */
    @Override
    public Block block(Named<Tensor> p, Tensor positions) {
      BiFunction<Tensor, Integer, Tensor> logit =
          layers(settings, p.get("b").extent(0)).logitAt(p, positions);
      Tensor weights =
          Tensor.concat(1, List.of(p.get("On").gather(positions), p.get("Off").gather(positions)));
      return new Block() {
        @Override
        public Tensor logit(Named<Tensor> observed, int k) {
          return logit.apply(observed.get("a"), k);
        }

        @Override
        public Named<Tensor> reveal(Named<Tensor> observed, int k, Tensor bit, Tensor m) {
          Tensor a = observed.get("a");
          Tensor onOrOff = Tensor.concat(1, List.of(bit, bit.complement())).times(m);
          return Named.of(
              "a", a.plus(onOrOff.matmul(weights.slice(0, k, k + 1).reshape(2, a.extent(1)))));
        }
      };
    }
  }

  /**
   * DeepNADE over columns of any types. For a mask m of observed cells,
   *
   * <pre>
   * a = c1 + sum_i m_i features(x_i) In_i
   * f(x_i | the cells in m) = distribution_i(b_i + V_i layers(a))
   * </pre>
   */
  private final class Mixed extends NeuralFamily {

    Mixed() {
      super(Order.ANY);
    }

    @Override
    public String name() {
      return DeepNade.this.name();
    }

    @Override
    public String summary() {
      return DeepNade.this.summary();
    }

    @Override
    protected List<Setting<?>> ownSettings() {
      return DeepNade.this.ownSettings();
    }

    @Override
    protected Settings chooseSettings(Settings settings, Table train) {
      return settings
          .suggest(HIDDEN, Math.max(128, Math.min(500, 4 * train.width())))
          .suggest(LEARNING_RATE, 0.006)
          .suggest(WEIGHT_DECAY, TrainingSettings.usualDecay(0.02, 15, train));
    }

    /** Saved models have a logit for each state, even when there are only two. */
    @Override
    protected ColumnDistribution distribution(Column column, Settings settings) {
      return column.hasStates()
          ? ColumnDistributions.categorical(column.states())
          : super.distribution(column, settings);
    }

    @Override
    protected Layer network(Columns columns, Settings settings) {
      Layer layers = HiddenLayers.stack(settings, Layer.of(Tensor::relu), UnaryOperator.identity());
      return new MixedNetwork(columns, settings.get(HIDDEN), layers);
    }

    /** Each group of columns has its own arrays In, V and b, whose names end with the group's. */
    private record MixedNetwork(Columns columns, int hidden, Layer layers) implements RunningSum {
      @Override
      public List<Parameter> parameters() {
        List<Parameter> all = new ArrayList<>(List.of(Parameter.zeros("c1", hidden)));
        all.addAll(layers.parameters());
        double deviation = Math.sqrt(1.0 / columns.count());
        for (ColumnGroup group : columns.groups()) {
          all.add(Parameter.normal("In_" + group.name(), deviation, group.inputs(), hidden));
          all.add(Parameter.normal("V_" + group.name(), 0.01, group.outputs(), hidden));
          all.add(group.biases("b_" + group.name()));
        }
        return all;
      }

      @Override
      public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
        return inputs -> outputs(p, sum(p, inputs), name -> ofAllGroups(p, name)).transpose();
      }

      @Override
      public Tensor sum(Named<Tensor> p, Tensor inputs) {
        return inputs.transpose().matmul(ofAllGroups(p, "In_"), true, false).plus(p.get("c1"));
      }

      @Override
      public Tensor inputWeights(Named<Tensor> p, ColumnGroup group, Tensor member) {
        return group.rowsOf(p.get("In_" + group.name()), member);
      }

      @Override
      public Tensor outputs(Named<Tensor> p, Tensor a, ColumnGroup group, Tensor member) {
        return outputs(p, a, name -> group.rowsOf(p.get(name + group.name()), member));
      }

      /** {@code b + V layers(a)}, with a row for each of the chosen outputs. */
      private Tensor outputs(Named<Tensor> p, Tensor a, Function<String, Tensor> chosen) {
        Tensor b = chosen.apply("b_");
        Tensor V = chosen.apply("V_");
        return V.matmul(layers.apply(p, a), false, true).plus(b.reshape(b.extent(0), 1));
      }

      private Tensor ofAllGroups(Named<Tensor> p, String name) {
        return Tensor.concat(
            0, columns.groups().stream().map(group -> p.get(name + group.name())).toList());
      }
    }
  }
}
