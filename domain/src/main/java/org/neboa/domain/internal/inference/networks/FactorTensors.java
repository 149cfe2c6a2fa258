package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Gradients;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A network's factors as tensors, always in float64, which holds their indices exactly. Each is
 * shifted so that its largest logarithm is 0. The log of a zero entry is replaced by a very low
 * finite number, so that chains can pass through impossible states during annealing. Those entries
 * are also marked, so that they can be forbidden once annealing is over.
 */
public final class FactorTensors {
  /** A zero's finite logarithm is this far below that of its factor's least positive entry. */
  private static final double ZERO_DEPTH = 15;

  final Network network;

  /** The sum of the shifts. */
  final double shift;

  /** The penalty that forbids a zero: more than all the other entries can add up to. */
  final double zeroPenalty;

  final boolean hasZeros;

  /** {@code logs} and {@code zeros}, each with the tables end to end after one entry of 0. */
  public final Named<Array> tables;

  /** The array of {@code logs}, and each factor as a view of it. */
  final double[] logs;

  final List<Potential> factors = new ArrayList<>();

  /** For each variable, the indices of the factors that it is in. */
  final ListMultimap<Integer, Integer> factorsOf = ArrayListMultimap.create();

  private final List<Lookups> byArity = new ArrayList<>();

  /**
   * Entries of some views of the tables. For states {@code x[V,C]} in C chains, entry i is at
   * {@code base_i + sum_j stride_ij x[variable_ij]}.
   */
  record Lookups(Array bases, Array variables, Array strides) {
    /** Shorter scopes are padded with a stride of 0. */
    static Lookups of(List<Potential> views) {
      int count = views.size();
      int longest = views.stream().mapToInt(view -> view.scope().length).reduce(1, Math::max);
      int[] variables = new int[longest * count];
      int[] strides = new int[variables.length];
      for (int i = 0; i < count; i++) {
        for (int j = 0; j < views.get(i).scope().length; j++) {
          variables[j * count + i] = views.get(i).scope()[j];
          strides[j * count + i] = views.get(i).strides()[j];
        }
      }
      Array bases = Vectors.column(count, i -> views.get(i).base());
      return new Lookups(
          bases, Array.indices(variables), Vectors.column(strides.length, i -> strides[i]));
    }

    /** Each entry's index in each chain, as {@code [I,C]}. */
    Tensor indices(Tensor x) {
      Tensor terms = x.gather(Tensor.constant(variables)).times(Tensor.constant(strides));
      Shape shape = bases.shape().with(1, x.extent(1));
      int arity = terms.extent(0) / shape.extent(0);
      Tensor sums = arity == 1 ? terms : terms.reshape(arity, shape.size()).sum(0).reshape(shape);
      return sums.plus(Tensor.constant(bases));
    }
  }

  public FactorTensors(Network network) {
    this.network = network;
    int[] sizes = Vectors.ints(network.size(), network::states);
    this.logs =
        new double[network.factors().stream().mapToInt(Factor::size).reduce(1, Math::addExact)];
    double[] zeros = new double[logs.length];
    double shifts = 0;
    double depths = 0;
    int at = 1;
    for (Factor factor : network.factors()) {
      Arrays.stream(factor.scope()).forEach(variable -> factorsOf.put(variable, factors.size()));
      double[] values = factor.logValues();
      Potential own = Potential.of(sizes, factor.scope(), values);
      factors.add(new Potential(own.scope(), own.strides(), at, logs));
      double largest = Arrays.stream(values).filter(Double::isFinite).max().orElse(0);
      double logOfZero =
          Arrays.stream(values).filter(Double::isFinite).min().orElse(0) - ZERO_DEPTH;
      for (double log : values) {
        logs[at] = Math.max(log, logOfZero) - largest;
        zeros[at++] = Double.isFinite(log) ? 0 : 1;
      }
      shifts += largest;
      depths += largest - logOfZero;
    }
    this.shift = shifts;
    this.zeroPenalty = 1000 + 2 * depths;
    this.tables = Named.of("logs", logs).with("zeros", zeros).map(Array::vector);
    this.hasZeros = Doubles.contains(zeros, 1);
    // This looks up the 0 at the start of the tables, so there is always something to add up.
    List<Potential> padded = Stream.concat(Stream.of(Potential.ONE), factors.stream()).toList();
    for (int[] own : grouped(padded.stream().mapToInt(view -> Math.max(1, view.scope().length)))) {
      byArity.add(Lookups.of(Arrays.stream(own).mapToObj(padded::get).toList()));
    }
  }

  /** A vector's values at some indices, in their shape. */
  static Tensor at(Tensor values, Tensor indices) {
    Tensor flat = indices.reshape(indices.shape().size()).cast(INT64);
    return values.gather(flat).reshape(indices.shape());
  }

  /** The tables at an inverse temperature, with zeros forbidden if {@code forbidZeros} is 1. */
  Tensor tempered(Named<Tensor> p, Tensor beta, Tensor forbidZeros) {
    Tensor scaled = p.get("logs").times(beta);
    return hasZeros ? scaled.minus(p.get("zeros").times(forbidZeros.times(zeroPenalty))) : scaled;
  }

  /** For each chain of {@code x[V,C]}, the sum of its entries in one of the {@link #tables}. */
  Tensor total(Tensor table, Tensor x) {
    Stream<Tensor> sums = byArity.stream().map(group -> at(table, group.indices(x)).sum(0));
    return sums.reduce(Tensor::plus).orElseThrow();
  }

  /** The log of the product of the factors for each chain, as {@code log} and {@code zeros}. */
  public Step.Result product(Named<Tensor> p, Tensor x) {
    return Step.Result.of("log", total(p.get("logs"), x).plus(shift))
        .and("zeros", total(p.get("zeros"), x));
  }

  /** The logs in a {@link #product}, with minus infinity for those that met a zero. */
  public static double[] logs(Named<Array> product) {
    double[] logs = product.get("log").toDoubles();
    Array zeros = product.get("zeros");
    return Vectors.of(logs.length, i -> zeros.get(i) > 0 ? Double.NEGATIVE_INFINITY : logs[i]);
  }

  /** Groups of variables in which no two share a factor, by greedy colouring. */
  List<int[]> colours() {
    int[] colour = new int[network.size()];
    for (int own : Vectors.range(colour.length)) {
      BitSet taken = new BitSet();
      IntStream near =
          factorsOf.get(own).stream().flatMapToInt(f -> IntStream.of(factors.get(f).scope()));
      near.filter(other -> other < own).forEach(other -> taken.set(colour[other]));
      colour[own] = taken.nextClearBit(0);
    }
    return grouped(Arrays.stream(colour));
  }

  /** The places of each key, from the least key up. */
  static List<int[]> grouped(IntStream keys) {
    int[] all = keys.toArray();
    IntStream ascending = Arrays.stream(all).distinct().sorted();
    return ascending.mapToObj(key -> RowGroups.members(all, key)).toList();
  }

  /**
   * The sum, over every entry of every factor, of its value times a probability for each of its
   * variables' states. The sum is linear in each of those distributions, so its gradient is the
   * update of mean field for logarithms, and the message of belief propagation for potentials.
   */
  final class Entries {
    /**
     * The entries of all factors of one arity: their indices in the tables and, for each position
     * in a scope, the row of q that each is multiplied by.
     */
    private record Group(Array indices, List<Array> rows) {}

    private final List<Group> groups = new ArrayList<>();

    /**
     * @param slots how many distributions there are. State s of slot i is row {@code s * slots + i}
     * @param slotOf the slot of a factor's variable, by the factor and the position in its scope
     */
    Entries(int slots, IntBinaryOperator slotOf) {
      IntStream arities = network.factors().stream().mapToInt(Factor::arity);
      grouped(arities).forEach(members -> groups.add(group(members, slots, slotOf)));
    }

    /** The sum for each column of q. */
    Tensor expected(Tensor tables, Tensor q) {
      Tensor total = Tensor.filled(FLOAT64, Shape.of(q.extent(1)), 0);
      for (Group group : groups) {
        Tensor values = tables.gather(Tensor.constant(group.indices));
        Tensor terms = values.reshape(values.extent(0), 1);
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

    private Group group(int[] members, int slots, IntBinaryOperator slotOf) {
      IntStream.Builder indices = IntStream.builder();
      int arity = factors.get(members[0]).scope().length;
      List<IntStream.Builder> rows = Stream.generate(IntStream::builder).limit(arity).toList();
      for (int f : members) {
        Potential factor = factors.get(f);
        for (int entry = 0; entry < network.factors().get(f).size(); entry++) {
          indices.add(factor.base() + entry);
          for (int i = 0; i < arity; i++) {
            int state = entry / factor.strides()[i] % network.states(factor.scope()[i]);
            rows.get(i).add(state * slots + slotOf.applyAsInt(f, i));
          }
        }
      }
      Function<IntStream.Builder, Array> array = built -> Array.indices(built.build().toArray());
      return new Group(array.apply(indices), rows.stream().map(array).toList());
    }
  }
}
