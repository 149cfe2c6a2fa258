package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.api.network.Network;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A network's factors as potentials over its free variables. The others are held at a state.
 *
 * @param sizes each variable's number of states
 * @param factors for each potential, the index of the network's factor that it is a view of
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record FactorGraph(
    int[] sizes, BitSet free, int[] states, List<Potential> potentials, int[] factors) {
  public static FactorGraph of(Network network) {
    int[] sizes = Vectors.ints(network.size(), network::states);
    List<Potential> tables = new ArrayList<>();
    network.factors().forEach(f -> tables.add(Potential.of(sizes, f.scope(), f.logValues())));
    return of(sizes, tables);
  }

  static FactorGraph of(int[] sizes, List<Potential> tables) {
    BitSet all = new BitSet();
    all.set(0, sizes.length);
    return new FactorGraph(sizes, all, new int[sizes.length], tables, Vectors.range(tables.size()));
  }

  /** Holds the variables whose cells are not blank. */
  public FactorGraph given(double[] row) {
    BitSet known = RowGroups.blanks(row);
    known.flip(0, row.length);
    return given(known, Arrays.stream(row).mapToInt(x -> Double.isNaN(x) ? 0 : (int) x).toArray());
  }

  /** Holds some more variables, each at its entry in {@code at}. */
  public FactorGraph given(BitSet held, int[] at) {
    BitSet left = (BitSet) free.clone();
    left.andNot(held);
    int[] more = states();
    held.stream().filter(free::get).forEach(variable -> more[variable] = at[variable]);
    List<Potential> views = potentials.stream().map(p -> p.given(left::get, v -> more[v])).toList();
    return new FactorGraph(sizes, left, more, views, factors);
  }

  /** With a last potential that is 1 everywhere, so that these variables come to share a clique. */
  public FactorGraph linking(int[] scope) {
    double[] logs = new double[(int) Potential.entries(sizes, scope)];
    List<Potential> more = new ArrayList<>(potentials);
    more.add(Potential.of(sizes, scope, logs).given(free::get, v -> states[v]));
    return new FactorGraph(
        sizes, free, states, more, Ints.concat(factors, new int[] {factors.length}));
  }

  /** Of a Bayesian network, these variables' tables, and only the variables that are in them. */
  public FactorGraph only(BitSet variables) {
    int[] kept = Vectors.where(factors.length, i -> variables.get(factors[i]));
    List<Potential> tables = Arrays.stream(kept).mapToObj(potentials::get).toList();
    BitSet left = new BitSet();
    tables.forEach(table -> Arrays.stream(table.scope()).forEach(left::set));
    return new FactorGraph(
        sizes, left, states, tables, Arrays.stream(kept).map(i -> factors[i]).toArray());
  }

  /** Each variable's state; 0 for a free one. */
  @Override
  public int[] states() {
    return states.clone();
  }

  /** For each potential, a table of zeros to count in. */
  public double[][] noCounts() {
    return potentials.stream().map(p -> new double[p.table().length]).toArray(double[][]::new);
  }

  /** The log of the product of the potentials at a joint state. */
  public double logValue(int[] joint) {
    return potentials.stream().mapToDouble(potential -> potential.at(joint)).sum();
  }

  /** The same for the potentials that have no free variable. */
  public double logConstant() {
    Stream<Potential> constants = potentials.stream().filter(p -> p.scope().length == 0);
    return constants.mapToDouble(potential -> potential.at(states)).sum();
  }
}
