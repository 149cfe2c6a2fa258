package org.neboa.nd4j.internal.heap;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.nd4j.internal.kernels.Workers;

/** Prepares the units of one frame, whose chains share their registers. */
public final class HeapCode {
  /** Fewer operations than this are not worth a second thread. */
  private static final int LEAST_PER_THREAD = 20_000;

  private static final Set<Op> SERVED =
      Set.of(Op.SUM, Op.MAX, Op.ARGMAX, Op.CONCAT, Op.GATHER, Op.SCATTER_ADD, Op.CAST);

  /** A unit on its operands' and results' heap arrays. */
  @FunctionalInterface
  public interface Call {
    void run(Object[] operands, Object[] results);
  }

  private final Schedule schedule;
  private final Workers workers;
  private final Map<DType, Typed<?>> byType = new EnumMap<>(DType.class);

  public HeapCode(Schedule schedule, Workers workers) {
    this.schedule = schedule;
    this.workers = workers;
  }

  public static boolean serves(Unit unit) {
    return unit.isChain()
        || (unit.nodes().get(0) instanceof Graph.Apply apply
            && (apply.op() == Op.MATMUL
                ? Factors.of(apply).depth() <= Products.DEEPEST
                : SERVED.contains(apply.op())));
  }

  public Call prepare(Unit unit) {
    Graph.Apply node = (Graph.Apply) unit.nodes().get(0);
    if (unit.isChain()) {
      return typed(node.result().type()).chain(unit);
    }
    return switch (node.op()) {
      case CAST -> (in, out) -> Copies.cast(in[0], out[0]);
      case MATMUL -> typed(node.result().type()).products.prepare(Factors.of(node));
      case CONCAT -> Copies.concat(node);
      case GATHER -> Copies.gather(node);
      default ->
          new Reductions<>(typed(node.operands().get(0).type()).arithmetic, node, workers)
              .prepare();
    };
  }

  private Typed<?> typed(DType type) {
    return byType.computeIfAbsent(type, key -> new Typed<>(key, Arithmetic.of(key)));
  }

  private final class Typed<A> {
    private final Arithmetic<A> arithmetic;
    private final Map<List<Integer>, A> registers = new HashMap<>();

    private final Products<A> products;

    Typed(DType type, Arithmetic<A> arithmetic) {
      this.products = new Products<>(type, arithmetic, workers);
      this.arithmetic = arithmetic;
    }

    Call chain(Unit unit) {
      Recipe recipe = new Recipe(unit, schedule);
      List<Chain<A>> parts = new ArrayList<>();
      for (Workers.Range range :
          workers.split(
              unit.results().get(0).shape().size(),
              arithmetic.lanes(),
              LEAST_PER_THREAD / recipe.moves.size())) {
        int part = parts.size();
        parts.add(
            new Chain<>(
                recipe,
                arithmetic,
                range,
                register ->
                    registers.computeIfAbsent(
                        List.of(part, register), key -> arithmetic.allocate(Chain.BLOCK))));
      }
      return (operands, results) -> workers.run(parts, part -> part.run(operands, results));
    }
  }
}
