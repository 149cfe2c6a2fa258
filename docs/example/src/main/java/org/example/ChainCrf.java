package org.example;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Density;
import org.neboa.domain.DensityFamily;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;

/** A chain of bits y given inputs x: {@code f(y | x) ~ exp(y . (x W + b) + J_t y_(t-1) y_t)}. */
public final class ChainCrf extends DensityFamily {
  public ChainCrf() {
    super("chain-crf", "Conditional random field over a chain of bits");
  }

  @Override
  protected Density density(Settings settings, int inputs, int outputs) {
    return new Chain(inputs, outputs);
  }

  private record Chain(int inputs, int length) implements Density {
    @Override
    public List<Parameter> parameters() {
      return List.of(Parameter.zeros("W", inputs + 1, length), Parameter.zeros("J", length));
    }

    @Override
    public Tensor logDensity(Named<Tensor> p, Tensor rows) {
      Tensor y = rows.slice(1, inputs, inputs + length);
      Tensor pulls = y.pad(1, 1, 0).slice(1, 0, length).times(p.get("J"));
      return Bernoulli.logMass(Tensor.concat(1, fields(p, rows)).plus(pulls), y).sum(1);
    }

    @Override
    public Tensor draw(Named<Tensor> p, Tensor rows, Draws draws) {
      List<Tensor> y = fields(p, rows);
      y.set(0, draws.bits(y.get(0)));
      for (int t = 1; t < length; t++) {
        y.set(t, draws.bits(y.get(t).plus(y.get(t - 1).times(p.get("J").slice(0, t, t + 1)))));
      }
      return Tensor.concat(1, y);
    }

    /** Each bit's log-odds after a 0, with the later bits summed out: the backward pass. */
    private List<Tensor> fields(Named<Tensor> p, Tensor rows) {
      Tensor ones = Tensor.filled(rows.type(), rows.shape().with(1, 1), 1);
      Tensor own = Tensor.concat(1, List.of(ones, rows)).slice(1, 0, inputs + 1).matmul(p.get("W"));
      List<Tensor> all = new ArrayList<>(List.of(own.slice(1, length - 1, length)));
      for (int t = length - 1; t > 0; t--) {
        Tensor coupled = all.get(0).plus(p.get("J").slice(0, t, t + 1)).softplus();
        all.add(0, own.slice(1, t - 1, t).plus(coupled).minus(all.get(0).softplus()));
      }
      return all;
    }
  }
}
