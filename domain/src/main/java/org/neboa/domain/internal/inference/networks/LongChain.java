package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Randomness;

/**
 * Anneals one Gibbs chain on the heap, along the path of {@link NetworkChains}. Tensors suit many
 * short chains; for one long chain on each thread, plain loops are several times as fast.
 */
final class LongChain {
  /** Where a chain ended, and its importance weight. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record End(int[] states, double logWeight) {}

  private static final int TIMED_UPDATES = 300_000;

  private final FactorTensors tensors;
  private final FactorGraph graph;
  private final double[] logs;
  private final int[] free;

  /** For each variable, its factors, and its stride in each. */
  private final int[][] factors;

  private final int[][] strides;

  LongChain(Network network, FactorGraph graph) {
    this.tensors = new FactorTensors(network);
    this.graph = graph;
    this.logs = tensors.logs;
    this.free = graph.free().stream().toArray();
    this.factors = new int[network.size()][];
    this.strides = new int[network.size()][];
    Arrays.setAll(factors, v -> Ints.toArray(tensors.factorsOf.get(v)));
    Arrays.setAll(
        strides,
        v -> Arrays.stream(factors[v]).map(f -> tensors.factors.get(f).stride(v)).toArray());
  }

  /** How many levels a thread can take in all before a deadline, by a short trial. */
  double levelsBefore(Deadline deadline) {
    int levels = TIMED_UPDATES / (free.length + 1) + 1;
    // The first trial is slow, while the loops are compiled.
    anneal(levels, Randomness.of(0));
    Deadline trial = deadline.after(0);
    anneal(levels, Randomness.of(0));
    return Math.min(1e9, levels * deadline.left() / Math.max(1e-9, trial.since()));
  }

  End anneal(int levels, Randomness randomness) {
    int[] states = graph.states();
    double logWeight = tensors.shift;
    double[] start = randomness.uniforms(free.length);
    for (int i = 0; i < free.length; i++) {
      states[free[i]] = (int) (start[i] * graph.sizes()[free[i]]);
      logWeight += Math.log(graph.sizes()[free[i]]);
    }
    int[] entries = tensors.factors.stream().mapToInt(factor -> factor.index(states)).toArray();
    double logValue = Arrays.stream(entries).mapToDouble(entry -> logs[entry]).sum();
    double[] own = new double[Ints.max(graph.sizes())];
    double[] cumulative = new double[own.length];
    for (int level = 1; level <= levels; level++) {
      logWeight += logValue / levels;
      double[] u = randomness.branch(level).uniforms(free.length);
      for (int i = 0; i < free.length; i++) {
        int v = free[i];
        conditional(v, states[v], entries, own);
        int next = draw(own, graph.sizes()[v], (double) level / levels, u[i], cumulative);
        logValue += own[next] - own[states[v]];
        for (int k = 0; next != states[v] && k < factors[v].length; k++) {
          entries[factors[v][k]] += (next - states[v]) * strides[v][k];
        }
        states[v] = next;
      }
    }
    boolean isPossible = Double.isFinite(graph.logValue(states));
    return new End(states, isPossible ? logWeight : Double.NEGATIVE_INFINITY);
  }

  /** For each state of a variable, the sum of its factors' entries. */
  private void conditional(int variable, int now, int[] entries, double[] sums) {
    int[] own = factors[variable];
    int[] steps = strides[variable];
    for (int state = 0; state < graph.sizes()[variable]; state++) {
      double sum = 0;
      for (int k = 0; k < own.length; k++) {
        sum += logs[entries[own[k]] + (state - now) * steps[k]];
      }
      sums[state] = sum;
    }
  }

  private static int draw(double[] logs, int count, double beta, double u, double[] cumulative) {
    double largest = logs[0];
    for (int state = 1; state < count; state++) {
      largest = logs[state] > largest ? logs[state] : largest;
    }
    double total = 0;
    for (int state = 0; state < count; state++) {
      total += logs[state] == largest ? 1 : Math.exp(beta * (logs[state] - largest));
      cumulative[state] = total;
    }
    int drawn = 0;
    while (cumulative[drawn] < u * total) {
      drawn++;
    }
    return drawn;
  }
}
