package org.neboa.domain.internal.families.vae;

import static org.neboa.domain.TrainingSettings.CLIP_NORM;
import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Distribution;
import org.neboa.domain.Draws;
import org.neboa.domain.LatentFamily;
import org.neboa.domain.LatentVariables;
import org.neboa.domain.NeuralFamily;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.nn.Dropout;
import org.neboa.domain.nn.Gate;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.Linear;

/**
 * The variational autoencoder (Kingma and Welling 2014), with gated layers as in Tomczak and
 * Welling (2018).
 *
 * <pre>
 * f(z) = N(0, I)
 * f(x | z) = Bernoulli(decoder(z)), or N(decoder(z)) for reals
 * q(z | x) = N(encoder(x))
 * </pre>
 */
public final class Vae extends LatentFamily {
  private static final Setting<Integer> LATENTS =
      Setting.integer("latents", 1, 10_000, "latent variables");
  private static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 100_000, "units in each gated layer");
  private static final Setting<Integer> LAYERS =
      Setting.integer("layers", 0, 8, "gated layers in the encoder, and in the decoder")
          .byDefault(2);
  private static final Setting<Double> DROPOUT =
      Setting.real(
          "dropout",
          x -> x >= 0 && x < 1,
          "from 0 to below 1",
          "the share of a row's cells that training hides from the encoder");

  /** The least scale of q. Without it, a float32 draw could round to its mean. */
  private static final double LEAST_SCALE = 1e-3;

  @Override
  public String name() {
    return "vae";
  }

  @Override
  public String summary() {
    return "Variational autoencoder, for bits or reals: a lower bound by importance sampling, any blanks";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(LATENTS, HIDDEN, LAYERS, DROPOUT, NeuralFamily.MIN_SCALE);
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    int columns = train.width();
    // A wide row nearly names itself, so an encoder soon learns its training rows by heart.
    boolean isWide = columns > 100;
    return settings
        .suggest(LATENTS, Math.min(40, (columns + 1) / 2))
        .suggest(HIDDEN, Math.max(32, Math.min(300, 2 * columns)))
        .suggest(DROPOUT, isWide ? 0.1 : 0)
        .suggest(WEIGHT_DECAY, TrainingSettings.usualDecay(isWide ? 0.1 : 0.01, 2.5, train))
        .suggest(LEARNING_RATE, isWide ? 0.001 : 0.005)
        .suggest(DRAWS, isWide ? 5 : 16)
        .suggest(CLIP_NORM, 100);
  }

  @Override
  protected LatentVariables variables(Settings settings, Schema columns) {
    int D = columns.width();
    int L = settings.get(LATENTS);
    int last = settings.get(LAYERS) > 0 ? settings.get(HIDDEN) : L;
    boolean bits = columns.allAre(Column.Type.BINARY);
    Parameter bias =
        bits ? Parameter.baseRateLogits("cells_b", D) : Parameter.zeros("cells_b", 2 * D);
    Layer cells = new Linear(Parameter.normal("cells_W", 0.01, last, bias.shape().size()), bias);
    Layer latents = new Linear("latents", settings.get(LAYERS) > 0 ? last : D, 2 * L);
    return new Autoencoder(
        new Dropout(settings.get(DROPOUT)).then(gated("encoder", D, settings)).then(latents),
        gated("decoder", L, settings).then(cells),
        L,
        bits ? OptionalDouble.empty() : OptionalDouble.of(settings.get(NeuralFamily.MIN_SCALE)));
  }

  private static Layer gated(String name, int inputs, Settings settings) {
    int H = settings.get(HIDDEN);
    Layer all = Layer.of(x -> x);
    for (int layer = 1; layer <= settings.get(LAYERS); layer++) {
      all = all.then(new Linear(name + layer, layer == 1 ? inputs : H, 2 * H)).then(new Gate());
    }
    return all;
  }

  /** Bits have no least scale. */
  private record Autoencoder(Layer encoder, Layer decoder, int latents, OptionalDouble leastScale)
      implements LatentVariables {
    @Override
    public List<Parameter> parameters() {
      return encoder.then(decoder).parameters();
    }

    @Override
    public Distribution prior(Named<Tensor> p) {
      return Distribution.standardNormal(latents, p.get("cells_b").type());
    }

    @Override
    public Distribution decoder(Named<Tensor> p, Tensor z) {
      Tensor out = decoder.apply(p, z);
      return leastScale.isEmpty() ? Distribution.bits(out) : normal(out, leastScale.getAsDouble());
    }

    @Override
    public Distribution proposal(Named<Tensor> p, Tensor x, Optional<Draws> training) {
      return normal(encoder.bind(p, training).apply(x), LEAST_SCALE);
    }

    /** The first half of the outputs are the means, and the second give the scales. */
    private static Distribution normal(Tensor out, double leastScale) {
      int half = out.extent(1) / 2;
      Tensor scale = out.slice(1, half, 2 * half).softplus().plus(leastScale);
      return Distribution.normal(out.slice(1, 0, half), scale.log());
    }
  }
}
