package org.neboa.domain.internal.inference.elimination;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntBiFunction;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;

/**
 * Message passing on a junction tree, given the observed states. The first pass, towards the roots,
 * sums or maximises in log space. The second goes back to the leaves: a clique's posterior is its
 * separator's posterior times its own entries, divided by the message that it sent.
 */
public final class Propagation {
  /** A table that a clique reads, from {@code base} on. */
  private static final class Source {
    final IntToDoubleFunction logs;
    final int base;
    final int[] scope;
    final int[] strides;

    Source(IntToDoubleFunction logs, int base, int[] scope, int[] strides) {
      this.logs = logs;
      this.base = base;
      this.scope = scope;
      this.strides = strides;
    }
  }

  private final JunctionTree tree;
  private final Network network;
  private final int[] given;
  private final double[][] messages;
  private final double logTotal;

  /**
   * Makes the first pass.
   *
   * @param given each variable's state; 0 for a free one
   */
  public Propagation(JunctionTree tree, Network network, int[] given, boolean maximises) {
    this.tree = tree;
    this.network = network;
    this.given = given.clone();
    this.messages = new double[tree.cliques.size()][];
    double total =
        tree.fixed.stream()
            .map(this::ofFactor)
            .mapToDouble(source -> source.logs.applyAsDouble(source.base))
            .sum();
    for (int c = 0; c < messages.length; c++) {
      messages[c] = send(tree.cliques.get(c), maximises);
      total += tree.cliques.get(c).separator.length == 0 ? messages[c][0] : 0;
    }
    this.logTotal = total;
  }

  /** The log of the sum or the maximum, over the free variables, of the product of the factors. */
  public double logTotal() {
    return logTotal;
  }

  /** Each free variable's posterior; empty for the others. The total must not be 0. */
  public double[][] marginals() {
    double[][] marginals = new double[network.size()][0];
    distribute(
        (clique, targets) -> {
          for (int variable : clique.summed) {
            marginals[variable] = new double[network.states(variable)];
            targets.add(
                new Target(
                    marginals[variable], 0, clique.offsets(new int[] {variable}, new int[] {1})));
          }
        });
    return marginals;
  }

  /** Adds to each factor's table of counts the posterior of its variables. */
  public void addPosteriors(double[][] counts) {
    tree.fixed.forEach(factor -> counts[factor][ofFactor(factor).base]++);
    distribute(
        (clique, targets) -> {
          for (int factor : clique.factors) {
            Source source = ofFactor(factor);
            targets.add(
                new Target(
                    counts[factor], source.base, clique.offsets(source.scope, source.strides)));
          }
        });
  }

  /** After a sum-product pass, a joint draw of the states. Variable i uses {@code uniforms[i]}. */
  public int[] draw(double[] uniforms) {
    return trace(
        (clique, logs) -> {
          double largest = Arrays.stream(logs).max().orElseThrow();
          return new CategoricalSampler(
                  Arrays.stream(logs).map(log -> Math.exp(log - largest)).toArray())
              .pick(uniforms[clique.summed[0]]);
        });
  }

  /** After a max-product pass, the most likely states. */
  public int[] mode() {
    return trace((clique, logs) -> Vectors.argmax(logs));
  }

  /** A table into which a clique's posterior is summed. */
  private static final class Target {
    final double[] sums;
    final int base;
    final Clique.Offsets offsets;

    Target(double[] sums, int base, Clique.Offsets offsets) {
      this.sums = sums;
      this.base = base;
      this.offsets = offsets;
    }
  }

  private double[] send(Clique clique, boolean maximises) {
    double[] message = new double[clique.separatorSize];
    int length = clique.summedSize;
    visit(
        clique,
        (logs, chunk) -> {
          for (int first = 0, at = chunk * (logs.length / length);
              first < logs.length;
              first += length) {
            double largest = Double.NEGATIVE_INFINITY;
            for (int i = first; i < first + length; i++) {
              largest = logs[i] > largest ? logs[i] : largest;
            }
            double sum = 0;
            for (int i = first; i < first + length && !maximises; i++) {
              sum +=
                  logs[i] == largest
                      ? 1
                      : logs[i] == Double.NEGATIVE_INFINITY ? 0 : Math.exp(logs[i] - largest);
            }
            message[at++] = sum <= 1 ? largest : largest + Math.log(sum);
          }
        });
    return message;
  }

  private void distribute(BiConsumer<Clique, List<Target>> addTargets) {
    Map<Integer, double[]> posteriors = new HashMap<>();
    for (int c = messages.length - 1; c >= 0; c--) {
      Clique clique = tree.cliques.get(c);
      List<Target> targets = new ArrayList<>();
      addTargets.accept(clique, targets);
      for (int child : clique.children) {
        int[] separator = tree.cliques.get(child).separator;
        posteriors.put(child, new double[messages[child].length]);
        targets.add(
            new Target(
                posteriors.get(child), 0, clique.offsets(separator, clique.strides(separator))));
      }
      spread(
          clique,
          messages[c],
          Objects.requireNonNullElse(posteriors.remove(c), new double[] {1}),
          targets);
    }
  }

  private void spread(Clique clique, double[] message, double[] posterior, List<Target> targets) {
    int length = clique.summedSize;
    visit(
        clique,
        (entries, chunk) -> {
          for (int first = 0, at = chunk * (entries.length / length);
              first < entries.length;
              first += length, at++) {
            for (int i = first; i < first + length; i++) {
              entries[i] =
                  posterior[at] == 0 || entries[i] == Double.NEGATIVE_INFINITY
                      ? 0
                      : posterior[at] * Math.exp(entries[i] - message[at]);
            }
          }
          for (Target target : targets) {
            int start = target.base + target.offsets.ofChunk[chunk];
            int[] inChunk = target.offsets.inChunk;
            for (int i = 0; i < entries.length; i++) {
              target.sums[start + inChunk[i]] += entries[i];
            }
          }
        });
  }

  /**
   * Gives each chunk of the log of the product of a clique's factors and its children's messages.
   */
  private void visit(Clique clique, ObjIntConsumer<double[]> use) {
    List<Source> sources = sources(clique);
    List<Clique.Offsets> offsets =
        sources.stream().map(source -> clique.offsets(source.scope, source.strides)).toList();
    double[] logs = new double[clique.chunkSize];
    for (int chunk = 0; chunk < clique.chunks(); chunk++) {
      Arrays.fill(logs, 0);
      for (int s = 0; s < sources.size(); s++) {
        IntToDoubleFunction table = sources.get(s).logs;
        int start = sources.get(s).base + offsets.get(s).ofChunk[chunk];
        int[] inChunk = offsets.get(s).inChunk;
        for (int i = 0; i < logs.length; i++) {
          logs[i] += table.applyAsDouble(start + inChunk[i]);
        }
      }
      use.accept(logs, chunk);
    }
  }

  /** From the roots out, chooses each clique's summed variables given its separator. */
  private int[] trace(ToIntBiFunction<Clique, double[]> choose) {
    int[] states = given.clone();
    for (Clique clique : Lists.reverse(tree.cliques)) {
      List<Source> sources = sources(clique);
      double[] logs = new double[clique.summedSize];
      for (int entry = 0; entry < logs.length; entry++) {
        clique.assign(entry, states);
        for (Source source : sources) {
          logs[entry] += source.logs.applyAsDouble(offset(source.scope, source.strides, states));
        }
      }
      clique.assign(choose.applyAsInt(clique, logs), states);
    }
    return states;
  }

  private List<Source> sources(Clique clique) {
    List<Source> sources = new ArrayList<>();
    clique.factors.forEach(factor -> sources.add(ofFactor(factor)));
    for (int child : clique.children) {
      double[] message = messages[child];
      int[] separator = tree.cliques.get(child).separator;
      sources.add(new Source(entry -> message[entry], 0, separator, clique.strides(separator)));
    }
    return sources;
  }

  private Source ofFactor(int index) {
    Factor factor = network.factors().get(index);
    int[] scope = factor.scope();
    int[] strides = network.strides(factor);
    return new Source(factor::logValue, offset(scope, strides, given), scope, strides);
  }

  private static int offset(int[] scope, int[] strides, int[] states) {
    int offset = 0;
    for (int i = 0; i < scope.length; i++) {
      offset += strides[i] * states[scope[i]];
    }
    return offset;
  }
}
