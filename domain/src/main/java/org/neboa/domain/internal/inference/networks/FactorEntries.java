package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.network.Factor;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Gradients;
import org.neboa.domain.internal.inference.elimination.Potential;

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

  private final List<Group> groups = new ArrayList<>();

  /**
   * @param slots how many distributions there are. State s of slot i is row {@code s * slots + i}
   * @param slotOf the slot of a factor's variable, by the factor and the position in its scope
   */
  FactorEntries(FactorTensors tensors, int slots, IntBinaryOperator slotOf) {
    for (int[] members :
        FactorTensors.grouped(tensors.network.factors().stream().mapToInt(Factor::arity))) {
      groups.add(group(tensors, members, slots, slotOf));
    }
  }

  /** The sum for each column of q. */
  Tensor expected(Tensor tables, Tensor q) {
    Tensor total = Tensor.filled(FLOAT64, Shape.of(q.extent(1)), 0);
    for (Group group : groups) {
      Tensor terms =
          tables
              .gather(Tensor.constant(group.indices()))
              .reshape(group.indices().shape().size(), 1);
      for (Array rows : group.rows()) {
        terms = terms.times(q.gather(Tensor.constant(rows)));
      }
      total = total.plus(terms.sum(0));
    }
    return total;
  }

  Tensor gradient(Tensor tables, Tensor q) {
    return Gradients.of(expected(tables, q).sum(), Named.of("q", q)).get("q");
  }

  private static Group group(
      FactorTensors tensors, int[] members, int slots, IntBinaryOperator slotOf) {
    IntStream.Builder indices = IntStream.builder();
    int arity = tensors.factors.get(members[0]).scope().length;
    List<IntStream.Builder> rows = Stream.generate(IntStream::builder).limit(arity).toList();
    for (int f : members) {
      Potential factor = tensors.factors.get(f);
      for (int entry = 0; entry < tensors.network.factors().get(f).size(); entry++) {
        indices.add(factor.base() + entry);
        for (int i = 0; i < arity; i++) {
          int state = entry / factor.strides()[i] % tensors.network.states(factor.scope()[i]);
          rows.get(i).add(state * slots + slotOf.applyAsInt(f, i));
        }
      }
    }
    Function<IntStream.Builder, Array> array = built -> Array.indices(built.build().toArray());
    return new Group(array.apply(indices), rows.stream().map(array).toList());
  }
}
