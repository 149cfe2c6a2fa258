package org.neboa.domain.internal.inference.networks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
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

  private final int[] bases;
  private final List<List<Integer>> factorsOf = new ArrayList<>();
  private final List<FactorLookups> byArity;

  public FactorTensors(Network network) {
    this.network = network;
    List<Factor> factors = network.factors();
    IntStream.range(0, network.size()).forEach(variable -> factorsOf.add(new ArrayList<>()));
    this.bases = new int[factors.size()];
    DoubleStream.Builder logs = DoubleStream.builder().add(0);
    DoubleStream.Builder zeros = DoubleStream.builder().add(0);
    double shifts = 0;
    double depths = 0;
    for (int f = 0, base = 1;
        f < factors.size();
        base = Math.addExact(base, factors.get(f++).size())) {
      int own = f;
      Arrays.stream(factors.get(f).scope()).forEach(variable -> factorsOf.get(variable).add(own));
      double[] values = factors.get(f).logValues();
      double largest = Arrays.stream(values).filter(Double::isFinite).max().orElse(0);
      double logOfZero =
          Arrays.stream(values).filter(Double::isFinite).min().orElse(0) - ZERO_DEPTH;
      Arrays.stream(values).forEach(log -> logs.add(Math.max(log, logOfZero) - largest));
      Arrays.stream(values).forEach(log -> zeros.add(Double.isFinite(log) ? 0 : 1));
      bases[f] = base;
      shifts += largest;
      depths += largest - logOfZero;
    }
    this.shift = shifts;
    this.zeroPenalty = 1000 + 2 * depths;
    this.tables =
        Named.of("logs", logs).with("zeros", zeros).map(all -> Array.vector(all.build().toArray()));
    this.hasZeros = Arrays.stream(tables.get("zeros").toDoubles()).anyMatch(zero -> zero > 0);
    this.byArity =
        Stream.concat(
                Stream.of(padding()),
                IntStream.range(0, factors.size()).mapToObj(f -> lookup(f, -1)))
            .collect(
                Collectors.groupingBy(
                    one -> Math.max(1, one.variables().length), TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(FactorLookups::new)
            .toList();
  }

  /** Looks up the padding entry at the start of the tables, which adds nothing. */
  static FactorLookups.Lookup padding() {
    return new FactorLookups.Lookup(0, new int[0], new int[0]);
  }

  int base(int factor) {
    return bases[factor];
  }

  List<Integer> factorsOf(int variable) {
    return factorsOf.get(variable);
  }

  /** A factor's entry, with the variable {@code except} at its state 0. */
  FactorLookups.Lookup lookup(int index, int except) {
    Factor factor = network.factors().get(index);
    int[] strides = network.strides(factor);
    int[] kept =
        IntStream.range(0, factor.arity())
            .filter(position -> factor.variable(position) != except)
            .toArray();
    return new FactorLookups.Lookup(
        bases[index],
        Arrays.stream(kept).map(factor::variable).toArray(),
        Arrays.stream(kept).map(position -> strides[position]).toArray());
  }

  int stride(int index, int variable) {
    Factor factor = network.factors().get(index);
    return network
        .strides(factor)[
        IntStream.range(0, factor.arity())
            .filter(position -> factor.variable(position) == variable)
            .findFirst()
            .orElseThrow()];
  }

  /** The tables at an inverse temperature, with zeros forbidden if {@code forbidZeros} is 1. */
  Tensor tempered(Named<Tensor> p, Tensor beta, Tensor forbidZeros) {
    Tensor scaled = p.get("logs").times(beta);
    return hasZeros ? scaled.minus(p.get("zeros").times(forbidZeros.times(zeroPenalty))) : scaled;
  }

  /** For each chain of {@code x[V,C]}, the sum of its entries in one of the {@link #tables}. */
  Tensor total(Tensor table, Tensor x) {
    return byArity.stream()
        .map(group -> FactorLookups.at(table, group.indices(x)).sum(0))
        .reduce(Tensor::plus)
        .orElseThrow();
  }

  /** The log of the product of the factors for each chain, as {@code log} and {@code zeros}. */
  public Step.Result product(Named<Tensor> p, Tensor x) {
    return Step.Result.of("log", total(p.get("logs"), x).plus(shift))
        .and("zeros", total(p.get("zeros"), x));
  }

  /** The logs in a {@link #product}, with minus infinity for those that met a zero. */
  public static double[] logs(Named<Array> product) {
    return IntStream.range(0, product.get("log").shape().size())
        .mapToDouble(
            chain ->
                product.get("zeros").get(chain) > 0
                    ? Double.NEGATIVE_INFINITY
                    : product.get("log").get(chain))
        .toArray();
  }

  /** Groups of variables in which no two share a factor, by greedy colouring. */
  List<int[]> colours() {
    int[] colour = new int[network.size()];
    for (int variable = 0; variable < colour.length; variable++) {
      BitSet taken = new BitSet();
      int own = variable;
      factorsOf(variable)
          .forEach(
              f ->
                  Arrays.stream(network.factors().get(f).scope())
                      .filter(other -> other < own)
                      .forEach(other -> taken.set(colour[other])));
      colour[variable] = taken.nextClearBit(0);
    }
    return grouped(colour);
  }

  static List<int[]> grouped(int[] groupOf) {
    return Arrays.stream(groupOf)
        .distinct()
        .sorted()
        .mapToObj(group -> RowGroups.members(groupOf, group))
        .toList();
  }
}
