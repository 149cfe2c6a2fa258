package org.neboa.domain.nn;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;

/**
 * A {@link Convolution} that reads no later pixel in raster order (van den Oord, Kalchbrenner and
 * Kavukcuoglu 2016).
 *
 * <p>It learns {@code NAME_W[taps,inputs,outputs]} and {@code NAME_b}. The taps are in raster
 * order, and those that the mask hides are neither stored nor multiplied.
 *
 * @param size the side of its square window, which is odd and at least 3
 */
public record MaskedConvolution(String name, Mask mask, int size, int inputs, int outputs)
    implements Layer {

  /** Whether a pixel's output reads that pixel too. */
  public enum Mask {
    /** Earlier pixels alone, for the layer that reads the data. */
    A,
    /** The pixel itself as well, for the layers after it. */
    B
  }

  public MaskedConvolution {
    if (size < 3 || size % 2 == 0) {
      throw new IllegalArgumentException("a masked window's side is odd and at least 3: " + size);
    }
  }

  @Override
  public List<Parameter> parameters() {
    int taps = size * size / 2 + (mask == Mask.B ? 1 : 0);
    return List.of(
        Parameter.normal(name + "_W", Math.sqrt(1.0 / (taps * inputs)), taps, inputs, outputs),
        Parameter.zeros(name + "_b", outputs));
  }

  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    return x ->
        Convolution.convolve(Kernel.MASKED_CONVOLUTION, x, p.get(name + "_W"), p.get(name + "_b"));
  }
}
