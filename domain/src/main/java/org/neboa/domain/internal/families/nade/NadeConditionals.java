package org.neboa.domain.internal.families.nade;

import java.util.List;
import java.util.function.BiFunction;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.frameworks.autoregressive.LogitTerm;
import org.neboa.domain.internal.frameworks.autoregressive.PrefixSums;

/**
 * NADE (Larochelle and Murray 2011).
 *
 * <pre>
 * a_1 = c,  a_(i+1) = a_i + v_i W_i
 * h_i = activation(a_i)
 * P(v_i = 1 | v_1..v_(i-1)) = sigmoid(b_i + V_i . h_i)
 * </pre>
 *
 * <p>W and V have a row for each position; tied weights mean V = W.
 */
record NadeConditionals(Activation units, boolean tied, double dropout) implements LogitTerm {
  /** A bias that keeps a hidden unit at 0, whatever its inputs. */
  private static final double OFF = -1e9;

  @Override
  public Tensor logits(Named<Tensor> p, Tensor v) {
    return fusedProducts(p, v, p.get("c")).plus(p.get("b"));
  }

  /** The kernel never stores the hidden layers, so dropout gives each row biases of its own. */
  @Override
  public Tensor trainingLogits(Named<Tensor> p, Tensor v, Draws draws) {
    if (dropout == 0) {
      return logits(p, v);
    }
    Tensor c = p.get("c");
    Tensor dropped =
        c.scalar(dropout).greaterThan(draws.uniform(c.type(), Shape.of(v.extent(0), c.extent(0))));
    Tensor products = fusedProducts(p, v, dropped.times(OFF).plus(c));
    return products.times(1 / (1 - dropout)).plus(p.get("b"));
  }

  private Tensor fusedProducts(Named<Tensor> p, Tensor v, Tensor c) {
    List<Tensor> operands = List.of(v, p.get("W"), c, outputWeights(p));
    Kernel kernel = units == Activation.SIGMOID ? Kernel.NADE_SIGMOID : Kernel.NADE_RELU;
    return Tensor.fused(kernel, operands, this::products).get(0);
  }

  /** Every {@code V_i . h_i}, from v, W, c and V. */
  private List<Tensor> products(List<Tensor> in) {
    Tensor v = in.get(0);
    Tensor V = in.get(3);
    PrefixSums.Use use =
        (a, from, to) -> {
          Tensor own = V.slice(0, from, to).reshape(to - from, V.extent(1), 1);
          return units.activate(a).matmul(own).reshape(to - from, v.extent(0));
        };
    return List.of(PrefixSums.map(v, in.get(1), in.get(2), use).transpose());
  }

  @Override
  public int longestBlock() {
    return 128;
  }

  @Override
  public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
    return Named.of("a", p.get("c").broadcastTo(Shape.of(rows, p.get("c").extent(0))));
  }

  @Override
  public Recurrence block(Named<Tensor> p, Tensor positions) {
    Tensor W = p.get("W").gather(positions);
    return recurrence(W, outputWeights(p).gather(positions), p.get("b").gather(positions));
  }

  /** With no other term beside it, a whole block is one kernel. */
  @Override
  public Drawn next(Named<Tensor> p, Named<Tensor> carried, Tensor positions, Tensor u) {
    Tensor W = p.get("W").gather(positions);
    Tensor V = outputWeights(p).gather(positions);
    List<Tensor> operands = List.of(carried.get("a"), W, V, p.get("b").gather(positions), u);
    Kernel kernel = units == Activation.SIGMOID ? Kernel.NADE_SIGMOID_DRAW : Kernel.NADE_RELU_DRAW;
    List<Tensor> drawn = Tensor.fused(kernel, operands, this::draw);
    return new Drawn(drawn.get(0), Named.of("a", drawn.get(1)));
  }

  /** The bits and the last sums, from the first sums, W, V, b and the uniform numbers. */
  private List<Tensor> draw(List<Tensor> in) {
    Recurrence block = recurrence(in.get(1), in.get(2), in.get(3));
    Drawn drawn = block.unroll(Named.of("a", in.get(0)), in.get(4));
    return List.of(drawn.bits(), drawn.carried().get("a"));
  }

  private Recurrence recurrence(Tensor W, Tensor V, Tensor b) {
    BiFunction<Tensor, Integer, Tensor> logit =
        (a, i) ->
            units.activate(a).matmul(V.slice(0, i, i + 1), false, true).plus(b.slice(0, i, i + 1));
    return LogitTerm.summing("a", W, logit);
  }

  private Tensor outputWeights(Named<Tensor> p) {
    return p.get(tied ? "W" : "V");
  }

  /** NADE's kinds of hidden unit. */
  enum Activation {
    SIGMOID,
    RELU;

    Tensor activate(Tensor a) {
      return this == SIGMOID ? a.sigmoid() : a.relu();
    }
  }
}
