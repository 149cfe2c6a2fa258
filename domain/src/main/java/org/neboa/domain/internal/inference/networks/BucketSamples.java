package org.neboa.domain.internal.inference.networks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.inference.networks.MiniBuckets.Bucket;
import org.neboa.domain.internal.math.Vectors;

/**
 * Weighted samples whose mean weight is an unbiased estimate of Z, drawn from mini-buckets (after
 * Liu, Fisher and Ihler 2015). From the last bucket to the first, each variable is drawn in
 * proportion to the product of its bucket. The weight starts at the upper bound, and each step
 * multiplies it by
 *
 * <pre>
 * sum_x prod_k f_k(x) / prod_k message_k
 * </pre>
 *
 * <p>which is at most 1. Resampling on the way replaces light samples by copies of heavy ones.
 */
final class BucketSamples {
  /** {@code [variable][sample]}; empty for a variable that is not free. */
  final int[][] states;

  final double[] logWeights;

  private final int count;

  /** For each resampling, the sample that each new one is a copy of. */
  private final List<int[]> parents = new ArrayList<>();

  /** How many resamplings each variable's states have been through. */
  private final int[] resampled;

  BucketSamples(MiniBuckets proposal, int count, boolean resamples, Randomness randomness) {
    FactorGraph graph = proposal.graph;
    List<Bucket> buckets = proposal.buckets;
    this.count = count;
    this.states = new int[graph.sizes().length][0];
    this.logWeights = Vectors.filled(count, proposal.logTotal);
    this.resampled = new int[states.length];
    int[] lastReader = new int[states.length];
    for (int b = buckets.size() - 1; b >= 0; b--) {
      for (Bucket.Part part : buckets.get(b).parts) {
        for (int variable : part.scope) {
          lastReader[variable] = b;
        }
      }
    }
    List<Integer> stillRead = new ArrayList<>();
    for (int b = buckets.size() - 1; b >= 0; b--) {
      Bucket bucket = buckets.get(b);
      double[] u = randomness.branch(b).uniforms(count + 1);
      draw(bucket, graph.sizes()[bucket.variable], u);
      stillRead.add(bucket.variable);
      if (resamples && bucket.parts.size() > 1) {
        int next = b - 1;
        stillRead.removeIf(variable -> lastReader[variable] > next);
        resampleIfUneven(stillRead, u[count]);
      }
    }
    catchUp(graph.free());
  }

  private void draw(Bucket bucket, int size, double[] uniforms) {
    double[][] mass = new double[size][count];
    bucket.inputs().forEach(potential -> potential.addTo(mass, bucket.variable, states));
    // A bucket in one part sums to its message, and leaves the weights as they are.
    boolean isSplit = bucket.parts.size() > 1;
    double[][] sent = new double[1][count];
    if (isSplit) {
      bucket.parts.forEach(part -> part.message.addTo(sent, bucket.variable, states));
    }
    int[] drawn = new int[count];
    for (int i = 0; i < count; i++) {
      double largest = Double.NEGATIVE_INFINITY;
      for (double[] state : mass) {
        largest = state[i] > largest ? state[i] : largest;
      }
      if (largest == Double.NEGATIVE_INFINITY || logWeights[i] == Double.NEGATIVE_INFINITY) {
        logWeights[i] = Double.NEGATIVE_INFINITY;
        continue;
      }
      double total = 0;
      for (double[] state : mass) {
        double below = state[i] - largest;
        total += below == 0 ? 1 : below == Double.NEGATIVE_INFINITY ? 0 : Math.exp(below);
        state[i] = total;
      }
      while (mass[drawn[i]][i] < uniforms[i] * total) {
        drawn[i]++;
      }
      logWeights[i] += isSplit ? largest + Math.log(total) - sent[0][i] : 0;
    }
    states[bucket.variable] = drawn;
    resampled[bucket.variable] = parents.size();
  }

  /** Systematic resampling, once the effective sample size is under half of the samples. */
  private void resampleIfUneven(List<Integer> variables, double uniform) {
    double largest = logWeights[Vectors.argmax(logWeights)];
    double[] cumulative = new double[count];
    double total = 0;
    double squares = 0;
    for (int i = 0; i < count; i++) {
      double weight = Math.exp(logWeights[i] - largest);
      total += weight;
      squares += weight * weight;
      cumulative[i] = total;
    }
    if (Double.isInfinite(largest) || total * total >= squares * count / 2) {
      return;
    }
    int[] chosen = new int[count];
    for (int i = 0, parent = 0; i < count; i++) {
      while (cumulative[parent] < (i + uniform) / count * total) {
        parent++;
      }
      chosen[i] = parent;
    }
    Arrays.fill(logWeights, largest + Math.log(total / count));
    parents.add(chosen);
    for (int variable : variables) {
      states[variable] = gather(states[variable], chosen);
      resampled[variable] = parents.size();
    }
  }

  /** Variables that no bucket still read were left out of the later resamplings, to save time. */
  private void catchUp(BitSet variables) {
    Map<Integer, List<Integer>> leftAt =
        variables.stream().boxed().collect(Collectors.groupingBy(v -> resampled[v]));
    int[] ancestors = Vectors.range(count);
    for (int r = parents.size() - 1; r >= 0; r--) {
      ancestors = gather(parents.get(r), ancestors);
      for (int variable : leftAt.getOrDefault(r, List.of())) {
        states[variable] = gather(states[variable], ancestors);
      }
    }
  }

  private static int[] gather(int[] values, int[] indices) {
    return Vectors.ints(indices.length, i -> values[indices[i]]);
  }
}
