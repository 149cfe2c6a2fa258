package org.neboa.domain.internal.inference.elimination;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The potentials and messages in which one variable is the first to go, packed into parts. */
final class Bucket {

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

  /** The buckets of an order, with the largest parts whose messages have so many entries in all. */
  static List<Bucket> within(FactorGraph graph, int[] order, int iBound, double mostEntries) {
    for (double mostInPart = mostEntries; ; mostInPart *= 2.0 / 3) {
      List<Bucket> buckets = pack(graph, order, iBound, mostInPart);
      double entries = 0;
      for (Bucket bucket : buckets) {
        for (Part part : bucket.parts) {
          entries += Potential.entries(graph.sizes(), part.scope) / graph.sizes()[bucket.variable];
        }
      }
      if (entries <= mostEntries || mostInPart < 2) {
        return buckets;
      }
      // The total falls no faster than the parts do, so no size that fits is skipped.
      mostInPart *= Math.min(1, 4 * mostEntries / entries);
    }
  }

  private static List<Bucket> pack(FactorGraph graph, int[] order, int iBound, double mostInPart) {
    int[] turn = new int[graph.sizes().length];
    IntStream.range(0, order.length).forEach(i -> turn[order[i]] = i);
    List<Bucket> buckets = Arrays.stream(order).mapToObj(Bucket::new).toList();
    Consumer<Item> send =
        item ->
            Arrays.stream(item.scope)
                .map(variable -> turn[variable])
                .min()
                .ifPresent(first -> buckets.get(first).items.add(item));
    graph
        .potentials()
        .forEach(p -> send.accept(new Item(p.scope(), part -> part.potentials.add(p))));
    for (Bucket bucket : buckets) {
      bucket.pack(graph.sizes(), iBound, mostInPart);
      for (Part child : bucket.parts) {
        send.accept(
            new Item(without(child.scope, bucket.variable), part -> part.children.add(child)));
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
