package org.neboa.domain.internal.families.kde;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/** The steps that compare a batch of rows {@code q[n,known]} with one block of training points. */
final class KernelSteps {
  /** Stands for log 0. */
  static final double IMPOSSIBLE = -1e30;

  /** The log of each row's sum of kernels, as {@code key}. */
  final Step sum = (none, in) -> Step.Result.of("key", logSum(logKernels(in), in));

  /** The same without first finding the largest kernel, so the sum for a far row underflows. */
  final Step plainSum =
      (none, in) -> Step.Result.of("key", logKernels(in).exp().matmul(in.get("weights")).log());

  /**
   * The same for a Gaussian kernel {@code factor} times as wide, leaving out each row's duplicates
   * among the points.
   */
  final Step sumOfOthers = (none, in) -> Step.Result.of("key", logSum(withoutDuplicates(in), in));

  /** That {@code key}, and as {@code value} the mean of the points, weighted by their kernels. */
  final Step mean = (none, in) -> mean(in);

  /**
   * As {@code value}, a point drawn by those weights with the Gumbel-max trick. The block with the
   * greatest {@code key} has the draw.
   */
  final Step draw = (none, in) -> draw(in);

  private final RadialKernel kernel;
  private final boolean byProduct;

  /**
   * One matrix product is much faster than taking differences, but loses digits when points are far
   * from the centre.
   */
  KernelSteps(RadialKernel kernel, boolean byProduct) {
    this.kernel = kernel;
    this.byProduct = byProduct;
  }

  private Tensor logKernels(Named<Tensor> in) {
    Tensor half = halfSquares(in.get("q"), in.get("points").slice(1, 0, in.get("q").extent(1)));
    if (kernel == RadialKernel.GAUSSIAN) {
      return half;
    }
    Tensor height = half.times(2).plus(1);
    Tensor inside = height.greaterThan(height.scalar(0));
    return inside.select(
        height.maximum(height.scalar(Float.MIN_NORMAL)).log().times(in.get("power")),
        height.scalar(IMPOSSIBLE));
  }

  /** {@code -r^2 / 2} for each row and point. */
  private Tensor halfSquares(Tensor q, Tensor points) {
    if (byProduct) {
      return extended(q, true).matmul(extended(points, false), false, true);
    }
    return IntStream.range(0, q.extent(1))
        .mapToObj(
            i -> q.slice(1, i, i + 1).minus(points.slice(1, i, i + 1).reshape(points.extent(0))))
        .map(difference -> difference.times(difference))
        .reduce(Tensor::plus)
        .orElseThrow()
        .times(-0.5);
  }

  /** With two more columns, so that a product gives {@code q . p - q . q / 2 - p . p / 2}. */
  private static Tensor extended(Tensor rows, boolean lengthFirst) {
    Tensor length = rows.times(rows).sum(1).times(-0.5).reshape(rows.extent(0), 1);
    Tensor one = Tensor.filled(rows.type(), length.shape(), 1);
    return Tensor.concat(1, lengthFirst ? List.of(rows, length, one) : List.of(rows, one, length));
  }

  private Tensor withoutDuplicates(Named<Tensor> in) {
    Tensor factor = in.get("factor");
    Tensor isDuplicate = in.get("own").reshape(in.get("q").extent(0), 1).equalTo(in.get("ids"));
    return logKernels(in).dividedBy(factor.times(factor)).plus(isDuplicate.times(IMPOSSIBLE));
  }

  private static Tensor logSum(Tensor logs, Named<Tensor> in) {
    Tensor largest = logs.max(1);
    return relative(logs, largest)
        .matmul(in.get("weights"))
        .reshape(logs.extent(0))
        .log()
        .plus(largest);
  }

  /** Without the floor, terms go subnormal and slow the product down. */
  private static Tensor relative(Tensor logs, Tensor largest) {
    return logs.minus(largest.reshape(logs.extent(0), 1)).maximum(logs.scalar(-60)).exp();
  }

  private Step.Result mean(Named<Tensor> in) {
    Tensor logs = logKernels(in);
    Tensor terms = relative(logs, logs.max(1));
    Tensor weights = in.get("weights");
    Tensor mean = terms.matmul(in.get("points").times(weights)).dividedBy(terms.matmul(weights));
    return Step.Result.of("key", logSum(logs, in)).and("value", mean);
  }

  private Step.Result draw(Named<Tensor> in) {
    Tensor logs = logKernels(in);
    Tensor copies = in.get("weights").complement().times(IMPOSSIBLE).reshape(logs.extent(1));
    Tensor keys =
        logs.plus(copies).plus(new Draws(in.get("seed")).gumbel(logs.type(), logs.shape()));
    return Step.Result.of("key", keys.max(1)).and("value", in.get("points").gather(keys.argmax(1)));
  }
}
