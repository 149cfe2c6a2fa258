package org.neboa.domain.internal.autodiff;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Origin;
import org.neboa.api.tensor.Tensor;

/**
 * The contributions to one tensor's gradient. Those that come from slices are joined side by side:
 * padding each with zeros would make a walk over blocks quadratic.
 */
public final class GradientSum {
  private record Slice(int axis, int from, Tensor gradient) {}

  /** From so many products on, as a recurrent layer's weights get, they are made one. */
  private static final int MANY_PRODUCTS = 8;

  private final Tensor of;
  private final List<Tensor> terms = new ArrayList<>();
  private final List<Slice> slices = new ArrayList<>();
  private final List<Tensor> products = new ArrayList<>();

  public GradientSum(Tensor of) {
    this.of = of;
  }

  public void add(Tensor gradient) {
    boolean isThin =
        gradient.origin() instanceof Origin.Primitive own
            && own.op() == Op.MATMUL
            && own.attributes().equals(List.of(1, 0))
            && own.operands().get(0).extent(0) < Math.min(of.extent(0), of.extent(1)) / 2;
    (isThin ? products : terms).add(gradient);
  }

  public void addSlice(int axis, int from, Tensor gradient) {
    slices.add(new Slice(axis, from, gradient));
  }

  public Tensor total() {
    slices.sort(Comparator.comparingInt(Slice::from));
    while (!slices.isEmpty()) {
      terms.add(joinDisjointSlices(slices.get(0).axis()));
    }
    IntFunction<Tensor> stacked =
        side ->
            Tensor.concat(
                0, products.stream().map(own -> own.origin().operands().get(side)).toList());
    terms.addAll(
        products.size() < MANY_PRODUCTS
            ? products
            : List.of(stacked.apply(0).matmul(stacked.apply(1), true, false)));
    products.clear();
    return terms.stream()
        .reduce(Tensor::plus)
        .orElseGet(() -> Tensor.filled(of.type(), of.shape(), 0));
  }

  private Tensor joinDisjointSlices(int axis) {
    List<Tensor> parts = new ArrayList<>();
    int end = 0;
    for (Iterator<Slice> remaining = slices.iterator(); remaining.hasNext(); ) {
      Slice slice = remaining.next();
      if (slice.axis() == axis && slice.from() >= end) {
        pad(parts, axis, slice.from() - end);
        parts.add(slice.gradient());
        end = slice.from() + slice.gradient().extent(axis);
        remaining.remove();
      }
    }
    pad(parts, axis, of.extent(axis) - end);
    return Tensor.concat(axis, parts);
  }

  private void pad(List<Tensor> parts, int axis, int length) {
    if (length > 0) {
      parts.add(Tensor.filled(of.type(), of.shape().with(axis, length), 0));
    }
  }
}
