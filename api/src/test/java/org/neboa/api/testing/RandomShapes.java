package org.neboa.api.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;

/**
 * Seeded programs on a tensor of a random shape, in which broadcasts, rearrangements and reductions
 * meet.
 */
final class RandomShapes {
  private static final int[] EXTENTS = {1, 2, 3, 7, 16, 17, 40, 65};

  private RandomShapes() {}

  /** Some values are zeros, and some so large or small that a careless function overflows. */
  static Named<Array> inputs(int seed) {
    Random random = new Random(seed);
    int[] extents = random.ints(3, 0, EXTENTS.length).map(i -> EXTENTS[i]).toArray();
    Shape shape = Shape.of(extents);
    double[] scales = {1, 1, 1, 0, 1e-30, 900, 1e100};
    return Named.of(
        "x",
        Array.of(
            shape,
            random
                .ints(shape.size(), 0, scales.length)
                .mapToDouble(i -> scales[i] * random.nextGaussian())
                .toArray()));
  }

  static Step program(int seed) {
    return (state, in) -> {
      Random random = new Random(-seed);
      Tensor x = in.get("x");
      List<Tensor> made =
          new ArrayList<>(
              List.of(x.tanh(), x.sigmoid(), x.softplus().tanh(), x.times(x).negate().exp()));
      for (int i = 0; i < 16; i++) {
        made.add(
            next(
                made.get(random.nextInt(made.size())),
                made.get(random.nextInt(made.size())),
                random));
      }
      return Step.Result.of("middle", made.get(9))
          .and("total", made.stream().reduce(Tensor::plus).orElseThrow());
    };
  }

  /** The result has the operands' shape, and stays near 1 in size. */
  private static Tensor next(Tensor a, Tensor b, Random random) {
    int axis = random.nextInt(3);
    int length = a.extent(axis);
    int cut = random.nextInt(length);
    Shape kept = a.shape().with(axis, 1);
    return switch (random.nextInt(8)) {
      case 0 -> a.minus(b.sum(axis).reshape(kept).times(1.0 / length));
      case 1 -> a.maximum(b.max(axis).reshape(kept).times(0.5));
      case 2 -> a.times(b.slice(axis, cut, cut + 1));
      case 3 ->
          cut == 0
              ? a
              : Tensor.concat(axis, List.of(a.slice(axis, cut, length), b.slice(axis, 0, cut)));
      case 4 -> a.permute(2, 0, 1).reshape(a.shape()).plus(b).tanh();
      case 5 -> a.times(a).plus(0.5).log().dividedBy(b.times(b).plus(1).sqrt());
      case 6 -> a.greaterThan(a.scalar(0.123)).select(b, a.cos());
      default -> b.slice(axis, cut, cut + 1).broadcastTo(a.shape()).cumsum(axis, false).sigmoid();
    };
  }
}
