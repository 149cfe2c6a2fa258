package org.neboa.domain.internal.inference.elimination;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/**
 * Weighted mini-bucket elimination (Liu and Ihler 2011). A bucket that would be too large is split
 * into K parts, which each eliminate the variable with the weight 1/K. By Hölder's inequality,
 *
 * <pre>
 * sum_x prod_k f_k(x) &lt;= prod_k ( sum_x f_k(x)^K )^(1/K)
 * </pre>
 *
 * <p>so the result is an upper bound. It is tightest when the parts agree on the marginal of what
 * they share, and each pass moves mass between them until they do (moment matching).
 */
public final class MiniBuckets {
  /** The parts of a bucket are matched on a table of at most this many entries. */
  private static final int MOST_MATCHED = 4096;

  /** The log of 0. A state that one part rules out is ruled out in all. */
  private static final double NEVER = Double.NEGATIVE_INFINITY;

  final FactorGraph graph;
  final List<Bucket> buckets;
  private final BitSet maximised;
  private double logTotal = Double.POSITIVE_INFINITY;

  /** How far each pass moves the parts towards agreement. */
  private double step = 1;

  private double upperBound = Double.POSITIVE_INFINITY;

  /**
   * Makes the first pass, with the largest parts whose messages stay within {@code mostEntries}.
   * The variables that the order puts last are maximised.
   *
   * @param iBound the most variables in a message
   */
  public MiniBuckets(FactorGraph graph, Order order, int iBound, double mostEntries) {
    this.graph = graph;
    this.maximised = order.last;
    this.buckets = Bucket.within(graph, order.variables(), iBound, mostEntries);
    forward();
  }

  /** The least bound of any pass so far. */
  public double upperBound() {
    return upperBound;
  }

  /** The bound of the latest pass, which no importance weight passes. */
  public double logTotal() {
    return logTotal;
  }

  /** Whether no bucket was split, so that the bound is the exact value. */
  public boolean isExact() {
    return buckets.stream().allMatch(bucket -> bucket.parts.size() == 1);
  }

  /** The most variables in a message. */
  public int iBound() {
    Stream<Bucket.Part> parts = buckets.stream().flatMap(bucket -> bucket.parts.stream());
    return parts.mapToInt(part -> part.scope.length - 1).max().orElse(0);
  }

  /** Makes more passes while they gain and {@code goOn} allows. Maximising takes only one. */
  public void tighten(int passes, BooleanSupplier goOn) {
    double gain = maximised.isEmpty() && Double.isFinite(logTotal) ? Double.POSITIVE_INFINITY : 0;
    for (int pass = 1; pass < passes && gain > 1e-3 && !isExact() && goOn.getAsBoolean(); pass++) {
      double before = logTotal;
      backward();
      forward();
      // Matching can overshoot where there are many zeros.
      step /= logTotal > before ? 2 : 1;
      gain = Double.isFinite(logTotal) ? Math.abs(before - logTotal) : 0;
    }
  }

  /** Each free variable's marginal in the first part of its bucket. */
  public MatrixEntries marginals() {
    backward();
    double[][] marginals = new double[graph.sizes().length][0];
    for (Bucket bucket : buckets) {
      double weight = weight(bucket);
      double[] logs = belief(bucket.parts.get(0), new int[] {bucket.variable}, weight);
      Arrays.setAll(logs, state -> logs[state] / weight);
      double total = LogSpace.sum(logs);
      marginals[bucket.variable] = Arrays.stream(logs).map(x -> Math.exp(x - total)).toArray();
    }
    return (variable, state) -> marginals[variable][state];
  }

  /** From the last bucket to the first, each variable's best state given those before it. */
  public int[] decode() {
    int[] states = graph.states();
    for (Bucket bucket : Lists.reverse(buckets)) {
      new Product(graph.sizes(), new int[0], bucket.variable)
          .choose(bucket.inputs(), states, Vectors::argmax);
    }
    return states;
  }

  private void forward() {
    logTotal = graph.logConstant();
    for (Bucket bucket : buckets) {
      if (bucket.parts.size() > 1) {
        match(bucket);
      }
      for (Bucket.Part part : bucket.parts) {
        Product product =
            new Product(
                graph.sizes(), Bucket.without(part.scope, bucket.variable), bucket.variable);
        part.message = product.eliminate(part.inputs(), weight(bucket));
        logTotal += product.kept.length == 0 ? part.message.table()[0] : 0;
      }
    }
    // Raised a little, so that rounding cannot break a bound that is tight.
    logTotal += Double.isFinite(logTotal) ? 1e-13 * (1 + Math.abs(logTotal)) : 0;
    upperBound = Math.min(upperBound, logTotal);
  }

  /** Shifts each part's belief towards the mean of them all. The shifts sum to 0. */
  private void match(Bucket bucket) {
    int[] shared = bucket.shared(graph.sizes(), MOST_MATCHED);
    List<double[]> beliefs =
        bucket.parts.stream().map(part -> belief(part, shared, weight(bucket))).toList();
    double[] mean = new double[beliefs.get(0).length];
    beliefs.forEach(own -> Arrays.setAll(mean, i -> mean[i] + own[i] / beliefs.size()));
    for (int k = 0; k < beliefs.size(); k++) {
      double[] own = beliefs.get(k);
      double[] old = bucket.parts.get(k).shift.table();
      Arrays.setAll(
          own, i -> mean[i] == NEVER ? NEVER : old[i % old.length] + step * (mean[i] - own[i]));
      bucket.parts.get(k).shift = Potential.of(graph.sizes(), shared, own);
    }
  }

  /** Sends each part what the rest of the network makes of its message's variables. */
  private void backward() {
    for (Bucket bucket : Lists.reverse(buckets)) {
      for (Bucket.Part part : bucket.parts) {
        for (Bucket.Part child : part.children) {
          double[] sent = child.message.table();
          double[] back = belief(part, child.message.scope(), weight(bucket));
          double power = (double) bucket.parts.size() / child.bucket.parts.size();
          // Only ratios matter, and without a common level the logs would grow from part to part.
          double level = back[Vectors.argmax(back)];
          Arrays.setAll(back, i -> back[i] == NEVER ? NEVER : power * (back[i] - level) - sent[i]);
          child.backward = child.message.over(back);
        }
      }
    }
  }

  /** The weight times the log of a part's marginal over some of its variables, plus a constant. */
  private double[] belief(Bucket.Part part, int[] over, double weight) {
    List<Potential> all = part.inputs();
    all.add(part.backward);
    Product product = new Product(graph.sizes(), over, Bucket.without(part.scope, over));
    return product.eliminate(all, weight).table();
  }

  private double weight(Bucket bucket) {
    return maximised.get(bucket.variable) ? 0 : 1.0 / bucket.parts.size();
  }
}
