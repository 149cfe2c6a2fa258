package org.neboa.api.tensor;

import java.util.Arrays;
import java.util.Optional;

/**
 * Named operations that a backend may run in one piece. The domain defines each in primitives, and
 * a backend that does not offer it runs that definition.
 *
 * <p>An adjoint takes its kernel's operands and then the gradient of the result. It returns the
 * gradient of each operand from {@link #firstAdjointOperand} on.
 */
public enum Kernel {
  /**
   * {@code (v[n,D], W[D,H], c[H], V[D,H]) -> l[n,D]}, where {@code l_i = V_i . sigmoid(c +
   * sum_{k<i} v_k W_k)} and v holds bits. Each row may have a c of its own, as {@code c[n,H]}.
   */
  NADE_SIGMOID,
  NADE_SIGMOID_ADJOINT,
  /**
   * {@code (a[n,H], W[K,H], V[K,H], b[K], u[n,K]) -> (v[n,K], a[n,H])}. For each k in turn, {@code
   * v_k = [sigmoid(b_k + V_k . sigmoid(a)) > u_k]} and then {@code a += v_k W_k}.
   */
  NADE_SIGMOID_DRAW,
  /** {@link #NADE_SIGMOID} with rectified hidden units. */
  NADE_RELU,
  NADE_RELU_ADJOINT,
  /** {@link #NADE_SIGMOID_DRAW} with rectified hidden units. */
  NADE_RELU_DRAW,
  /** {@code (y, g) -> g y (1 - y)}: the gradient through {@code y = sigmoid(x)}. */
  SIGMOID_ADJOINT,
  /**
   * {@code (p, m, s, g, [r1, r2, step, epsilon, shrink]) -> (p, m, s)}: {@code m += r1 (g - m)},
   * {@code s += r2 (g^2 - s)}, {@code p = shrink p - step m / (sqrt(s) + epsilon)}.
   */
  ADAM,
  /**
   * {@code (x[n,H], gain[H], bias[H]) -> y[n,H]}: {@code y = gain (x - mean) / sqrt(variance +
   * 1e-5) + bias}, with the mean and variance of each row.
   */
  LAYER_NORM,
  LAYER_NORM_ADJOINT,
  /**
   * {@code (x[n,H,W,C], K[h,w,C,F], b[F]) -> y[n,H,W,F]}: at each pixel, b plus the products of K
   * with the window centred on it. Both h and w are odd, and x is 0 outside the grid.
   */
  CONVOLUTION,
  CONVOLUTION_ADJOINT,
  /**
   * {@link #CONVOLUTION} with {@code K[T,C,F]}, the first T taps of a square window in raster
   * order. They end with the centre (T is 1, 5, 13...) or just before it (4, 12, 24...).
   */
  MASKED_CONVOLUTION,
  MASKED_CONVOLUTION_ADJOINT,
  /**
   * {@code (q, k, v) -> y}, all {@code [n,L,heads,d]}. In each row and head, {@code y_i = sum_j
   * softmax_j(q_i . k_j / sqrt(d)) v_j}, over {@code j <= i}.
   */
  CAUSAL_ATTENTION,
  CAUSAL_ATTENTION_ADJOINT,
  /** {@code x[n,2H] -> y[n,H]}: the first half of each row, times the sigmoid of the second. */
  GATE,
  GATE_ADJOINT,
  /**
   * {@code (z[n,D], W[D,H], c[H], rho[D], V[PD,H]) -> y[PD,n]}, with P outputs for each position i:
   * {@code y_(pD+i) = V_(pD+i) . relu(rho_i (c + sum_{k<i} z_k W_k))}.
   */
  RNADE,
  RNADE_ADJOINT;

  /** The kernel that is named as this one's adjoint, if there is one. */
  public Optional<Kernel> adjoint() {
    String name = name() + "_ADJOINT";
    return Arrays.stream(values()).filter(kernel -> kernel.name().equals(name)).findAny();
  }

  /**
   * The first operand whose gradient the adjoint returns: 0, except for NADE and RNADE, whose first
   * is data. The gradient of an earlier operand, if needed, comes from the definition.
   */
  public int firstAdjointOperand() {
    return this == NADE_SIGMOID || this == NADE_RELU || this == RNADE ? 1 : 0;
  }
}
