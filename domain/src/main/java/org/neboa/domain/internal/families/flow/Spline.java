package org.neboa.domain.internal.families.flow;

import org.neboa.api.tensor.Tensor;

/**
 * N monotonic rational-quadratic splines (Durkan, Bekasov, Murray and Papamakarios 2019). Each maps
 * [-B, B] onto itself through K bins, and is the identity outside. In a bin of width w and height h
 * that starts at (x0, y0), with the slope {@code s = h / w} and the derivatives d0 and d1 at its
 * ends:
 *
 * <pre>
 * xi = (x - x0) / w
 * y = y0 + h (s xi^2 + d0 xi (1 - xi)) / (s + (d0 + d1 - 2s) xi (1 - xi))
 * </pre>
 */
final class Spline {
  /** The images of some numbers, and the logs of the derivatives there. */
  record Image(Tensor values, Tensor logDerivatives) {}

  private record Bin(Tensor x0, Tensor y0, Tensor w, Tensor h, Tensor d0, Tensor d1) {
    Tensor s() {
      return h.dividedBy(w);
    }

    /** {@code d0 + d1 - 2s}, which is 0 for a straight line. */
    Tensor bend() {
      return d0.plus(d1).minus(s().times(2));
    }
  }

  private static final double B = 4;
  private static final double LARGEST_LOG = 3;

  private final int bins;
  private final Tensor widths;
  private final Tensor heights;
  private final Tensor logDerivatives;

  /** From unconstrained parameters {@code [3K-1,N]}. All zeros give the identity. */
  Spline(Tensor parameters) {
    Tensor logs = bounded(parameters);
    this.bins = (parameters.extent(0) + 1) / 3;
    this.widths = sizes(logs.slice(0, 0, bins));
    this.heights = sizes(logs.slice(0, bins, 2 * bins));
    // The derivative is 1 at both ends, where the spline meets the identity.
    this.logDerivatives = logs.slice(0, 2 * bins, 3 * bins - 1).pad(0, 1, 1);
  }

  static int parameters(int bins) {
    return 3 * bins - 1;
  }

  /** Logs held smoothly within a range, so that no bin or slope can vanish or overflow. */
  static Tensor bounded(Tensor logs) {
    return logs.times(1 / LARGEST_LOG).tanh().times(LARGEST_LOG);
  }

  Image forward(Tensor x) {
    Tensor inside = x.clamp(-B, B);
    Bin bin = bin(inside, widths);
    Tensor s = bin.s();
    Tensor xi = inside.minus(bin.x0).dividedBy(bin.w).clamp(0, 1);
    Tensor rest = xi.complement();
    Tensor both = xi.times(rest);
    Tensor denominator = s.plus(bin.bend().times(both));
    Tensor rise = s.times(xi).times(xi).plus(bin.d0.times(both)).dividedBy(denominator);
    Tensor upper = bin.d1.times(xi).times(xi);
    Tensor numerator = upper.plus(s.times(both).times(2)).plus(bin.d0.times(rest).times(rest));
    Tensor ratio = s.dividedBy(denominator);
    Tensor y = bin.y0.plus(bin.h.times(rise)).plus(x.minus(inside));
    return new Image(y, numerator.times(ratio).times(ratio).log());
  }

  /** Solves {@code a xi^2 + b xi - c = 0}, in the form that stays accurate as a nears 0. */
  Tensor inverse(Tensor y) {
    Tensor inside = y.clamp(-B, B);
    Bin bin = bin(inside, heights);
    Tensor rise = inside.minus(bin.y0).dividedBy(bin.h).clamp(0, 1);
    Tensor b = bin.d0.minus(rise.times(bin.bend()));
    Tensor a = bin.s().minus(b);
    Tensor c = bin.s().times(rise);
    Tensor root = b.times(b).plus(a.times(c).times(4)).relu().sqrt();
    Tensor xi = c.times(2).dividedBy(b.plus(root));
    return bin.x0.plus(bin.w.times(xi)).plus(y.minus(inside));
  }

  /** The bin of each number, along the axis on which the bins have these sizes. */
  private Bin bin(Tensor numbers, Tensor sizes) {
    Tensor passed = numbers.plus(B).greaterThan(sizes.slice(0, 0, bins - 1).cumsum(0, false));
    Tensor before = passed.pad(0, 0, 1);
    Tensor at = passed.complement().pad(0, 1, 0).complement().minus(before);
    return new Bin(
        widths.times(before).sum(0).plus(-B),
        heights.times(before).sum(0).plus(-B),
        widths.times(at).sum(0),
        heights.times(at).sum(0),
        logDerivatives.slice(0, 0, bins).times(at).sum(0).exp(),
        logDerivatives.slice(0, 1, bins + 1).times(at).sum(0).exp());
  }

  /** A softmax that sums to 2B. The logs are bounded, so they need no shift. */
  private static Tensor sizes(Tensor logs) {
    Tensor sizes = logs.exp();
    return sizes.times(sizes.scalar(2 * B).dividedBy(sizes.sum(0)));
  }
}
