package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;

/**
 * A product of potentials from which some variables are eliminated by the weighted sum
 *
 * <pre>
 * ( sum_x f(x)^(1/w) )^w
 * </pre>
 *
 * <p>A weight w of 1 gives the sum, and one of 0 the maximum. The product's entries run over the
 * kept variables and then, fastest, over the eliminated ones. They are visited a chunk at a time,
 * so its own table is never held.
 */
final class Product {
  /** Small enough to stay in the first-level cache. */
  static final int CHUNK = 1024;

  /** The most entries of a table into which small factors are folded. */
  private static final int FOLDED = 4096;

  final int[] kept;
  final int[] eliminated;

  private final int[] sizes;
  private final int[] acrossChunks;
  private final int[] inChunk;
  private final int chunkSize;

  /** How many neighbouring entries of a chunk share one state of the kept variables. */
  private final int run;

  /** How many chunks share one such state. */
  private final int chunksPerState;

  Product(int[] sizes, int[] kept, int... eliminated) {
    this.sizes = sizes;
    this.kept = kept;
    this.eliminated = eliminated;
    int[] variables = Ints.concat(kept, eliminated);
    int first = variables.length;
    int size = 1;
    while (first > 0 && (size == 1 || size * sizes[variables[first - 1]] <= CHUNK)) {
      size *= sizes[variables[--first]];
    }
    this.acrossChunks = Arrays.copyOf(variables, first);
    this.inChunk = Arrays.copyOfRange(variables, first, variables.length);
    this.chunkSize = size;
    this.run = (int) Math.min(size, Potential.entries(sizes, eliminated));
    this.chunksPerState = (int) (Potential.entries(sizes, eliminated) / run);
  }

  /** The weighted sum, as a table over the kept variables. */
  Potential eliminate(List<Potential> factors, double weight) {
    double[] result = new double[(int) Potential.entries(sizes, kept)];
    visit(
        factors,
        (logs, chunk) -> {
          for (int first = 0, at = firstState(chunk); first < chunkSize; first += run, at++) {
            double part = weightedSum(logs, first, first + run, weight);
            boolean isFirst = chunk % chunksPerState == 0;
            result[at] =
                isFirst ? part : weightedSum(new double[] {result[at], part}, 0, 2, weight);
          }
        });
    return Potential.of(sizes, kept, result);
  }

  /**
   * Adds the posterior of all the variables into tables over some of them. It is that of the kept
   * variables times the product, divided by the product's {@code sum}. The posterior and the
   * targets hold probabilities, not logarithms.
   */
  void spread(List<Potential> factors, Potential sum, double[] posterior, List<Potential> targets) {
    List<Offsets> offsets = targets.stream().map(Offsets::new).toList();
    visit(
        factors,
        (entries, chunk) -> {
          for (int first = 0, at = firstState(chunk); first < chunkSize; first += run, at++) {
            for (int i = first; i < first + run; i++) {
              boolean isZero = posterior[at] == 0 || entries[i] == Double.NEGATIVE_INFINITY;
              entries[i] = isZero ? 0 : posterior[at] * Math.exp(entries[i] - sum.table()[at]);
            }
          }
          offsets.forEach(target -> target.write(chunk, entries));
        });
  }

  /** Sets the eliminated variables to the entry that is chosen from those of the kept states. */
  void choose(List<Potential> factors, int[] states, ToIntFunction<double[]> choice) {
    double[] logs = new double[run * chunksPerState];
    for (int entry = 0; entry < logs.length; entry++) {
      assign(entry, states);
      for (Potential factor : factors) {
        logs[entry] += factor.at(states);
      }
    }
    assign(choice.applyAsInt(logs), states);
  }

  private void assign(int entry, int[] states) {
    for (int i = eliminated.length - 1, rest = entry; i >= 0; rest /= sizes[eliminated[i--]]) {
      states[eliminated[i]] = rest % sizes[eliminated[i]];
    }
  }

  private int firstState(int chunk) {
    return chunk / chunksPerState * (chunkSize / run);
  }

  private void visit(List<Potential> factors, ObjIntConsumer<double[]> use) {
    int chunks = (int) Potential.entries(sizes, acrossChunks);
    boolean isLarge = (double) chunks * chunkSize > 16 * FOLDED;
    List<Offsets> offsets =
        (isLarge ? folded(factors) : factors).stream().map(Offsets::new).toList();
    double[] logs = new double[chunkSize];
    for (int chunk = 0; chunk < chunks; chunk++) {
      Arrays.fill(logs, 0);
      for (Offsets factor : offsets) {
        factor.read(chunk, logs);
      }
      use.accept(logs, chunk);
    }
  }

  /** Multiplies small factors together first, so that each entry has fewer tables to read. */
  private List<Potential> folded(List<Potential> factors) {
    List<Potential> folded = new ArrayList<>();
    Potential small = Potential.ONE;
    for (Potential factor : factors) {
      int[] both = Arrays.stream(Ints.concat(small.scope(), factor.scope())).distinct().toArray();
      if (Potential.entries(sizes, both) <= FOLDED) {
        small = new Product(sizes, both).eliminate(List.of(small, factor), 0);
      } else if (Potential.entries(sizes, factor.scope()) <= FOLDED) {
        folded.add(small);
        small = factor;
      } else {
        folded.add(factor);
      }
    }
    folded.add(small);
    return folded;
  }

  private static double weightedSum(double[] logs, int from, int to, double weight) {
    double largest = Double.NEGATIVE_INFINITY;
    for (int i = from; i < to; i++) {
      largest = logs[i] > largest ? logs[i] : largest;
    }
    if (weight == 0 || largest == Double.NEGATIVE_INFINITY) {
      return largest;
    }
    double sum = 0;
    for (int i = from; i < to; i++) {
      double below = logs[i] - largest;
      sum += below == 0 ? 1 : below == Double.NEGATIVE_INFINITY ? 0 : Math.exp(below / weight);
    }
    return sum == 1 ? largest : largest + weight * Math.log(sum);
  }

  /** An entry of the product falls in a table at its chunk's offset plus its own in the chunk. */
  private final class Offsets {
    private final Potential potential;
    private final int[] ofChunk;
    private final int[] ofEntry;

    Offsets(Potential potential) {
      this.potential = potential;
      this.ofChunk = potential.offsets(sizes, acrossChunks);
      this.ofEntry = potential.offsets(sizes, inChunk);
    }

    void read(int chunk, double[] sums) {
      int start = potential.base() + ofChunk[chunk];
      for (int i = 0; i < sums.length; i++) {
        sums[i] += potential.table()[start + ofEntry[i]];
      }
    }

    void write(int chunk, double[] entries) {
      int start = potential.base() + ofChunk[chunk];
      for (int i = 0; i < entries.length; i++) {
        potential.table()[start + ofEntry[i]] += entries[i];
      }
    }
  }
}
