package org.neboa.domain.internal.inference.networks;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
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
final class MiniBuckets {
  /** The parts of a bucket are matched on a table of at most this many entries. */
  private static final int MOST_MATCHED = 4096;

  /** The log of 0. A state that one part rules out is ruled out in all. */
  private static final double NEVER = Double.NEGATIVE_INFINITY;

  final FactorGraph graph;
  final List<Bucket> buckets;
  private final BitSet maximised;

  /** The bound of the latest pass, which no importance weight passes. */
  double logTotal = Double.POSITIVE_INFINITY;

  /** The least bound of any pass so far. */
  double upperBound = Double.POSITIVE_INFINITY;

  /** How far each pass moves the parts towards agreement. */
  private double step = 1;

  /**
   * Makes the first pass, with the largest parts whose messages have at most {@code iBound}
   * variables and stay within {@code mostEntries}. What the order puts last is maximised.
   */
  MiniBuckets(FactorGraph graph, Order order, int iBound, double mostEntries) {
    this.graph = graph;
    this.maximised = order.last;
    this.buckets = Bucket.within(graph, order.variables(), iBound, mostEntries);
    forward();
  }

  /** The most variables in a message. */
  int iBound() {
    Stream<Bucket.Part> parts = buckets.stream().flatMap(bucket -> bucket.parts.stream());
    return parts.mapToInt(part -> part.scope.length - 1).max().orElse(0);
  }

  /** Makes more passes while they gain and {@code goOn} allows. Maximising takes only one. */
  void tighten(int passes, BooleanSupplier goOn) {
    // With no bucket split, the bound is the exact value.
    boolean isExact = buckets.stream().allMatch(bucket -> bucket.parts.size() == 1);
    double gain = maximised.isEmpty() && Double.isFinite(logTotal) ? Double.POSITIVE_INFINITY : 0;
    for (int pass = 1; pass < passes && gain > 1e-3 && !isExact && goOn.getAsBoolean(); pass++) {
      double before = logTotal;
      backward();
      forward();
      // Matching can overshoot where there are many zeros.
      step /= logTotal > before ? 2 : 1;
      gain = Double.isFinite(logTotal) ? Math.abs(before - logTotal) : 0;
    }
  }

  /** Each free variable's marginal in the first part of its bucket. */
  MatrixEntries marginals() {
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
  int[] decode() {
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
        Product product = new Product(graph.sizes(), part.kept(), bucket.variable);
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

  /** The potentials and messages in which one variable is the first to go, packed into parts. */
  static final class Bucket {
    /** A mini-bucket. */
    static final class Part {
      final Bucket bucket;
      final List<Potential> potentials = new ArrayList<>();
      final List<Part> children = new ArrayList<>();
      int[] scope;
      Potential shift = Potential.ONE;
      Potential message = Potential.ONE;
      Potential backward = Potential.ONE;

      private Part(Bucket bucket) {
        this.bucket = bucket;
        this.scope = new int[] {bucket.variable};
      }

      /** The scope of its message. */
      int[] kept() {
        return without(scope, bucket.variable);
      }

      /** What its message is the weighted sum of. */
      List<Potential> inputs() {
        List<Potential> inputs = new ArrayList<>(potentials);
        children.forEach(child -> inputs.add(child.message));
        if (shift.scope().length > 0) {
          inputs.add(shift);
        }
        return inputs;
      }
    }

    /** A potential or a message that has yet to be put in a part. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Item(int[] scope, Consumer<Part> putIn) {}

    final int variable;
    final List<Part> parts = new ArrayList<>();
    private final List<Item> items = new ArrayList<>();

    private Bucket(int variable) {
      this.variable = variable;
    }

    /** An order's buckets, with the largest parts whose messages have so many entries in all. */
    static List<Bucket> within(FactorGraph graph, int[] order, int iBound, double mostEntries) {
      for (double mostInPart = mostEntries; ; mostInPart *= 2.0 / 3) {
        List<Bucket> buckets = pack(graph, order, iBound, mostInPart);
        Stream<Part> parts = buckets.stream().flatMap(bucket -> bucket.parts.stream());
        double entries =
            parts.mapToDouble(own -> Potential.entries(graph.sizes(), own.kept())).sum();
        if (entries <= mostEntries || mostInPart < 2) {
          return buckets;
        }
        // The total falls no faster than the parts do, so no size that fits is skipped.
        mostInPart *= Math.min(1, 4 * mostEntries / entries);
      }
    }

    private static List<Bucket> pack(
        FactorGraph graph, int[] order, int iBound, double mostInPart) {
      int[] turn = new int[graph.sizes().length];
      IntStream.range(0, order.length).forEach(i -> turn[order[i]] = i);
      List<Bucket> buckets = Arrays.stream(order).mapToObj(Bucket::new).toList();
      Consumer<Item> send =
          item -> {
            OptionalInt first = Arrays.stream(item.scope).map(v -> turn[v]).min();
            first.ifPresent(at -> buckets.get(at).items.add(item));
          };
      for (Potential own : graph.potentials()) {
        send.accept(new Item(own.scope(), part -> part.potentials.add(own)));
      }
      for (Bucket bucket : buckets) {
        bucket.pack(graph.sizes(), iBound, mostInPart);
        for (Part child : bucket.parts) {
          send.accept(new Item(child.kept(), part -> part.children.add(child)));
        }
      }
      return buckets;
    }

    /** The largest item goes first, each into the part that it enlarges least. */
    private void pack(int[] sizes, int iBound, double mostInPart) {
      items.sort(Comparator.comparingDouble(item -> -Potential.entries(sizes, item.scope)));
      for (Item item : items) {
        Part best = null;
        double leastGrowth = Double.POSITIVE_INFINITY;
        for (Part part : parts) {
          int[] added = without(item.scope, part.scope);
          double growth = Potential.entries(sizes, added);
          boolean fits =
              part.scope.length + added.length - 1 <= iBound
                  && growth * Potential.entries(sizes, part.scope) <= mostInPart;
          if ((fits || added.length == 0) && growth < leastGrowth) {
            best = part;
            leastGrowth = growth;
          }
        }
        if (best == null) {
          best = new Part(this);
          parts.add(best);
        }
        best.scope = Ints.concat(best.scope, without(item.scope, best.scope));
        Arrays.sort(best.scope);
        item.putIn.accept(best);
      }
      if (parts.isEmpty()) {
        parts.add(new Part(this));
      }
    }

    List<Potential> inputs() {
      return parts.stream().flatMap(part -> part.inputs().stream()).toList();
    }

    /** The variable, and as many others that all the parts have as keep a table this small. */
    int[] shared(int[] sizes, int mostEntries) {
      int[] shared = {variable};
      for (int other : without(parts.get(0).scope, shared)) {
        if (parts.stream().allMatch(part -> Ints.contains(part.scope, other))
            && Potential.entries(sizes, shared) * sizes[other] <= mostEntries) {
          shared = Ints.concat(new int[] {other}, shared);
        }
      }
      return shared;
    }

    static int[] without(int[] variables, int... others) {
      int[] left = new int[variables.length];
      int count = 0;
      for (int variable : variables) {
        if (!Ints.contains(others, variable)) {
          left[count++] = variable;
        }
      }
      return Arrays.copyOf(left, count);
    }
  }
}
