package org.neboa.domain.nn;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.math.Vectors;

/**
 * Multi-head self-attention in which a position reads itself and those before it (Vaswani et al.
 * 2017). It keeps the shape of sequences {@code [n,L,width]}, or of grids {@code [n,H,W,width]} in
 * raster order. Each head has d = width / heads channels:
 *
 * <pre>
 * y_i = sum_(j &lt;= i) softmax_j(q_i . k_j / sqrt(d)) v_j
 * </pre>
 *
 * <p>The {@linkplain Convolution#pointwise pointwise} layers {@code NAME_query}, {@code NAME_key}
 * and {@code NAME_value} give q, k and v, and {@code NAME_out} joins the heads.
 */
public record CausalAttention(String name, int width, int heads) implements Layer {

  public CausalAttention {
    if (heads < 1 || width % heads != 0) {
      throw new IllegalArgumentException(
          "%s heads cannot share %s channels equally".formatted(heads, width));
    }
  }

  @Override
  public List<Parameter> parameters() {
    Stream<String> parts = Stream.of("query", "key", "value", "out");
    return parts.flatMap(part -> projection(part).parameters().stream()).toList();
  }

  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    return x -> {
      int n = x.extent(0);
      int length = x.shape().size() / n / x.extent(-1);
      Stream<Tensor> each = Stream.of("query", "key", "value").map(s -> projection(s).apply(p, x));
      List<Tensor> qkv = each.map(own -> own.reshape(n, length, heads, width / heads)).toList();
      Tensor y = Tensor.fused(Kernel.CAUSAL_ATTENTION, qkv, in -> List.of(attend(in))).get(0);
      return projection("out").apply(p, y.reshape(x.shape()));
    };
  }

  private Layer projection(String part) {
    return Convolution.pointwise(name + "_" + part, width, width);
  }

  private Tensor attend(List<Tensor> qkv) {
    Tensor q = qkv.get(0);
    int length = q.extent(1);
    int d = q.extent(3);
    Tensor j = Tensor.constant(Array.indices(Vectors.range(length)).cast(q.type()));
    Tensor later = j.greaterThan(j.reshape(length, 1));
    Tensor scores = byHead(q.times(1 / Math.sqrt(d))).matmul(byHead(qkv.get(1)), false, true);
    Tensor weights = later.select(q.scalar(Double.NEGATIVE_INFINITY), scores).softmax(2);
    Tensor y = weights.matmul(byHead(qkv.get(2)));
    return y.reshape(q.extent(0), heads, length, d).permute(0, 2, 1, 3);
  }

  private Tensor byHead(Tensor x) {
    return x.permute(0, 2, 1, 3).reshape(x.extent(0) * heads, x.extent(1), x.extent(3));
  }
}
