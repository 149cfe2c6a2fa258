package org.neboa.domain.nn;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.internal.Taps;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;

/**
 * A linear layer that reads the window around each pixel, with the same weights at every one. It
 * turns grids {@code [n,H,W,inputs]} into {@code [n,H,W,outputs]}, and takes sequences {@code
 * [n,L,inputs]} as grids of one line. Pixels outside the grid are 0.
 *
 * <p>It learns {@code NAME_W[height,width,inputs,outputs]} and {@code NAME_b}.
 *
 * @param height the window's, which like its width is odd
 */
public record Convolution(String name, int height, int width, int inputs, int outputs)
    implements Layer {

  public Convolution {
    if (height % 2 != 1 || width % 2 != 1) {
      throw new IllegalArgumentException(
          "a window's sides are odd and positive, not %s x %s".formatted(height, width));
    }
  }

  /** The 1 x 1 convolution, which mixes the channels of each pixel. */
  public static Convolution pointwise(String name, int inputs, int outputs) {
    return new Convolution(name, 1, 1, inputs, outputs);
  }

  @Override
  public List<Parameter> parameters() {
    double scale = Math.sqrt(1.0 / (height * width * inputs));
    Parameter W = Parameter.normal(name + "_W", scale, height, width, inputs, outputs);
    return List.of(W, Parameter.zeros(name + "_b", outputs));
  }

  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    return x -> convolve(Kernel.CONVOLUTION, x, p.get(name + "_W"), p.get(name + "_b"));
  }

  static Tensor convolve(Kernel kernel, Tensor x, Tensor K, Tensor b) {
    int rank = x.shape().rank();
    if (rank < 3 || rank > 4 || x.extent(-1) != K.extent(-2)) {
      throw new IllegalArgumentException(
          "this convolution takes [n, height, width, %1$s] or [n, length, %1$s], not %2$s"
              .formatted(K.extent(-2), x.shape()));
    }
    Tensor grids = rank == 4 ? x : x.reshape(x.extent(0), 1, x.extent(1), x.extent(2));
    List<Tensor> y = Tensor.fused(kernel, List.of(grids, K, b), in -> List.of(definition(in)));
    return y.get(0).reshape(x.shape().with(-1, K.extent(-1)));
  }

  /** The grid, shifted once for each tap, gives every pixel's window as a row of a matrix. */
  private static Tensor definition(List<Tensor> operands) {
    Tensor x = operands.get(0);
    Tensor K = operands.get(1);
    Taps taps = Taps.of(K.shape());
    int above = taps.height() / 2;
    int left = taps.width() / 2;
    Tensor padded = x.pad(1, above, above).pad(2, left, left);
    List<Tensor> shifted = new ArrayList<>();
    for (int tap = 0; tap < taps.count(); tap++) {
      int line = above + taps.down(tap);
      int column = left + taps.right(tap);
      shifted.add(padded.slice(1, line, line + x.extent(1)).slice(2, column, column + x.extent(2)));
    }
    int depth = taps.count() * x.extent(3);
    Tensor windows = Tensor.concat(3, shifted).reshape(x.shape().without(3).size(), depth);
    Tensor y = windows.matmul(K.reshape(depth, K.extent(-1))).plus(operands.get(2));
    return y.reshape(x.shape().with(3, K.extent(-1)));
  }
}
