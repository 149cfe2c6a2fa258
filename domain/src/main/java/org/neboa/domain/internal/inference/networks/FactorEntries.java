package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Gradients;

/**
 * The sum, over every entry of every factor, of its value times a probability for each of its
 * variables' states. The sum is linear in each of those distributions, so its gradient is the
 * update of mean field for logarithms, and the message of belief propagation for potentials.
 */
final class FactorEntries {
  /**
   * The entries of all factors of one arity: their indices in the tables and, for each position in
   * a scope, the row of q that each is multiplied by.
   */
  private record Group(Array indices, List<Array> rows) {}

  private final FactorTensors tensors;
  private final List<Group> groups;

  /**
   * @param slots how many distributions there are. State s of slot i is row {@code s * slots + i}
   * @param slotOf the slot of a factor's variable, by the factor and the position in its scope
   */
  FactorEntries(FactorTensors tensors, int slots, IntBinaryOperator slotOf) {
    this.tensors = tensors;
    int[] arities = tensors.network.factors().stream().mapToInt(Factor::arity).toArray();
    this.groups =
        FactorTensors.grouped(arities).stream().map(own -> group(own, slots, slotOf)).toList();
  }

  /** The sum for each column of q. */
  Tensor expected(Tensor tables, Tensor q) {
    Tensor total = Tensor.filled(FLOAT64, Shape.of(q.extent(1)), 0);
    for (Group group : groups) {
      Tensor values =
          tables
              .gather(Tensor.constant(group.indices()))
              .reshape(group.indices().shape().size(), 1);
      total =
          total.plus(
              group.rows().stream()
                  .map(rows -> q.gather(Tensor.constant(rows)))
                  .reduce(values, Tensor::times)
                  .sum(0));
    }
    return total;
  }

  Tensor gradient(Tensor tables, Tensor q) {
    return Gradients.of(expected(tables, q).sum(), Named.of("q", q)).get("q");
  }

  private Group group(int[] members, int slots, IntBinaryOperator slotOf) {
    Network network = tensors.network;
    List<Array> rows = new ArrayList<>();
    for (int position = 0; position < network.factors().get(members[0]).arity(); position++) {
      IntStream.Builder own = IntStream.builder();
      for (int f : members) {
        Factor factor = network.factors().get(f);
        int stride = network.strides(factor)[position];
        int states = network.states(factor.variable(position));
        int slot = slotOf.applyAsInt(f, position);
        IntStream.range(0, factor.size())
            .forEach(entry -> own.add(entry / stride % states * slots + slot));
      }
      rows.add(Array.indices(own.build().toArray()));
    }
    IntFunction<IntStream> indices =
        f -> IntStream.range(tensors.base(f), tensors.base(f) + network.factors().get(f).size());
    return new Group(Array.indices(Arrays.stream(members).flatMap(indices).toArray()), rows);
  }
}
