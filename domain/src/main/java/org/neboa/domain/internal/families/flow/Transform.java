package org.neboa.domain.internal.families.flow;

import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.nn.Dropout;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.Linear;
import org.neboa.domain.nn.MaskedLinear;

/**
 * One step of a masked autoregressive flow (Papamakarios, Pavlakou and Murray 2017):
 *
 * <pre>
 * u_i = spline_i((x_i - mu_i) exp(-alpha_i))
 * </pre>
 *
 * <p>A masked network computes mu_i, alpha_i and the spline from the columns before i. So the
 * Jacobian is triangular, and its log-determinant is the sum of {@code log du_i / dx_i}.
 */
final class Transform {
  /** The network reads no farther than this, so that a far row cannot overflow it. */
  private static final double REACH = 100;

  /** The columns from first to last. */
  final int[] order;

  private final Layer conditioner;
  private final Layer direct;
  private final int outputs;

  /** The order is its own inverse: the natural one, or that reversed. */
  Transform(String name, int[] order, Settings settings) {
    this.order = order;
    this.outputs = 2 + Spline.parameters(settings.get(Flow.BINS));
    int[] in = IntStream.of(order).map(position -> position + 1).toArray();
    int[] units = MaskedLinear.hiddenDegrees(settings.get(HiddenLayers.HIDDEN), order.length);
    int[] out = IntStream.range(0, outputs).flatMap(k -> IntStream.of(order)).toArray();
    Layer activation = Layer.of(Tensor::relu).then(new Dropout(settings.get(Flow.DROPOUT)));
    Layer network = new MaskedLinear(name + "_1", in, units).then(activation);
    for (int layer = 2; layer <= settings.get(HiddenLayers.LAYERS); layer++) {
      network = network.then(new MaskedLinear(name + "_" + layer, units, units)).then(activation);
    }
    this.conditioner = network.then(startingAtZero(name + "_out", units, out));
    this.direct = startingAtZero(name + "_direct", in, order);
  }

  Stream<Parameter> parameters() {
    return Stream.of(conditioner, direct).flatMap(layer -> layer.parameters().stream());
  }

  /** Takes rows as {@code [n,D]}, and gives u and the diagonal's logs in the same shape. */
  Spline.Image forward(Named<Tensor> p, Tensor x, Optional<Draws> training) {
    Tensor seen = x.clamp(-REACH, REACH);
    int cells = x.shape().size();
    Tensor out = conditioner.bind(p, training).apply(seen).transpose().reshape(outputs, cells);
    Tensor residual = x.minus(direct.apply(p, seen)).transpose().reshape(cells);
    Tensor alpha = alpha(out);
    Spline.Image u = spline(out).forward(residual.minus(mu(out)).times(alpha.negate().exp()));
    return new Spline.Image(
        u.values().reshape(order.length, x.extent(0)).transpose(),
        u.logDerivatives().minus(alpha).reshape(order.length, x.extent(0)).transpose());
  }

  /** One step of the inverse: x, which has only the earlier columns, with {@code column[1]} too. */
  Tensor invertColumn(Named<Tensor> p, Tensor u, Tensor x, Tensor column) {
    int n = x.extent(0);
    Tensor seen = x.clamp(-REACH, REACH);
    Tensor own = Tensor.oneHot(column, order.length, x.type());
    Tensor all = conditioner.apply(p, seen).reshape(n * outputs, order.length);
    Tensor out = all.matmul(own, false, true).reshape(n, outputs).transpose();
    Tensor residual =
        spline(out).inverse(u.times(own).sum(1)).times(alpha(out).exp()).plus(mu(out));
    return x.plus(direct.apply(p, seen).plus(residual.reshape(n, 1)).times(own));
  }

  private static Tensor mu(Tensor out) {
    return out.slice(0, 0, 1).reshape(out.extent(1));
  }

  private static Tensor alpha(Tensor out) {
    return Spline.bounded(out.slice(0, 1, 2)).reshape(out.extent(1));
  }

  private Spline spline(Tensor out) {
    return new Spline(out.slice(0, 2, outputs));
  }

  /** So that the transform starts as the identity. */
  private static Layer startingAtZero(String name, int[] in, int[] out) {
    Parameter W = Parameter.zeros(name + "_W", in.length, out.length);
    return new MaskedLinear(new Linear(W, Parameter.zeros(name + "_b", out.length)), in, out);
  }
}
