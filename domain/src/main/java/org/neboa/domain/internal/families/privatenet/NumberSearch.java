package org.neboa.domain.internal.families.privatenet;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch.Found;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.privacy.Curator;
import org.neboa.domain.internal.privacy.Cut;
import org.neboa.domain.internal.privacy.PrivateFamily;

/**
 * Finds a number's range, rounding and shape. It starts from a histogram over signed powers of two,
 * or from declared bounds. Each further measurement splits all the pieces that hold enough rows, so
 * it closes in on narrow ranges and on common values.
 */
final class NumberSearch implements ColumnSearch {
  private static final int LEAST_EXPONENT = -40;
  private static final int EXPONENTS = 105;

  /** Among so many cells, a count with no significant neighbour needs this many deviations. */
  private static final double ALONE = 4.75;

  /** A count within the range needs only this many. */
  private static final double INSIDE = 1.5;

  /** A piece is split into at most so many, which should each hold so many deviations. */
  private static final int MOST_PARTS = 16;

  private static final double PART = 4;
  private static final int MOST_LEVELS = 8;

  /**
   * A further measurement is wanted while a piece that could be split has this share of the rows.
   */
  private static final double HEAVY = 0.08;

  /** The rows that a piece counts if none were found in it, so that its values stay possible. */
  private static final double EMPTY = 0.01;

  /**
   * An empty piece with this share of the range parts two groups of rows, which get their own bins.
   */
  private static final double WIDE = 0.1;

  /** Steps from the first up to the end. */
  private record Piece(double first, double end, double rows) {}

  private final Curator curator;
  private final Column column;
  private final int index;
  private final double unit;
  private final double deviation;
  private final double blanks;
  private final double scale;
  private List<Piece> pieces = new ArrayList<>();
  private int levels;

  NumberSearch(Curator curator, PrivateFamily.Known known, int index, double unit) {
    this.curator = curator;
    this.column = known.columns().columns().get(index);
    this.index = index;
    this.unit = unit;
    this.deviation = curator.deviation(unit);
    List<Double> bounds = known.bounds().getOrDefault(index, List.of());
    double[] edges =
        bounds.isEmpty()
            ? Vectors.of(2 * EXPONENTS, NumberSearch::edge)
            : new double[] {bounds.get(0), Math.nextUp(bounds.get(1))};
    long[] counts = curator.histogram(Cut.ofEdges(index, edges), unit);
    double blank = (double) counts[edges.length];
    this.blanks = blank > (SIGNIFICANT + 1) * deviation ? blank : 0;
    IntPredicate isLarge = i -> i >= 0 && i < edges.length - 1 && counts[i] > ALONE * deviation;
    int[] kept =
        Vectors.where(
            edges.length - 1,
            i ->
                !bounds.isEmpty()
                    || isLarge.test(i)
                    || (counts[i] > SIGNIFICANT * deviation
                        && (isLarge.test(i - 1) || isLarge.test(i + 1))));
    this.scale =
        scale(
            Arrays.stream(kept)
                .mapToDouble(i -> Math.max(-edges[i], edges[i + 1]))
                .max()
                .orElse(1));
    for (int i : kept) {
      double end =
          bounds.isEmpty() ? Math.ceil(edges[i + 1] * scale) : Math.floor(edges[i + 1] * scale) + 1;
      add(
          pieces,
          new Piece(Math.ceil(edges[i] * scale) + 0.0, end + 0.0, Math.max(1, (double) counts[i])));
    }
  }

  /** Ascending. A cell holds the power of two that is nearer to zero. */
  private static double edge(int i) {
    return i < EXPONENTS
        ? Math.nextUp(-Math.scalb(1.0, LEAST_EXPONENT + EXPONENTS - 1 - i))
        : Math.scalb(1.0, LEAST_EXPONENT + i - EXPONENTS);
  }

  /** By the most decimals that many values have, as far as a float64 can count such steps. */
  private double scale(double largest) {
    int decimals = 0;
    if (column.notation().time().isEmpty()) {
      long[] counts = curator.decimals(index, unit / 2);
      int[] common =
          Vectors.where(counts.length, i -> counts[i] > ALONE * curator.deviation(unit / 2));
      decimals =
          common.length > 0
              ? Ints.max(common)
              : Vectors.argmax(Vectors.of(counts.length, i -> (double) counts[i]));
    }
    return Math.pow(10, Math.min(decimals, Math.floor(Math.log10(0x1p52 / largest))));
  }

  @Override
  public double wanted() {
    return levels < MOST_LEVELS
            && pieces.stream().anyMatch(own -> parts(own) > 1 && own.rows > HEAVY * total())
        ? unit
        : 0;
  }

  @Override
  public void refine() {
    levels++;
    double[] steps =
        pieces.stream()
            .flatMapToDouble(
                own ->
                    IntStream.rangeClosed(0, parts(own))
                        .mapToDouble(
                            k ->
                                own.first
                                    + Math.floor(
                                        (own.end - own.first) * ((double) k / parts(own)))))
            .distinct()
            .toArray();
    long[] counts =
        curator.histogram(
            Cut.ofEdges(index, Vectors.of(steps.length, i -> (steps[i] - 0.5) / scale)), unit);
    List<Piece> finer = new ArrayList<>();
    for (Piece own : pieces) {
      int first = Vectors.indexOf(steps, own.first);
      int[] kept =
          Vectors.where(
              parts(own), k -> parts(own) > 1 && counts[first + k] > SIGNIFICANT * deviation);
      if (kept.length == 0) {
        add(finer, own);
      }

      // The parts between those that stand out are judged together, so that noise leaves no holes.
      int[] ends =
          Arrays.stream(kept)
              .flatMap(k -> IntStream.of(0, k, k + 1, parts(own)))
              .map(k -> first + k)
              .sorted()
              .distinct()
              .toArray();
      for (int i = 0; i + 1 < ends.length; i++) {
        Piece run =
            new Piece(
                steps[ends[i]],
                steps[ends[i + 1]],
                (double) Arrays.stream(counts, ends[i], ends[i + 1]).sum());
        boolean isOuter = ends[i] == 0 || ends[i + 1] == steps.length - 1;
        if (Ints.contains(kept, ends[i] - first)
            || run.rows
                > (isOuter ? ALONE : INSIDE) * deviation * Math.sqrt(ends[i + 1] - ends[i])) {
          add(finer, run);
        }
      }
    }
    pieces = finer;
  }

  @Override
  public Optional<Found> found(int most) {
    if (pieces.isEmpty()) {
      return Optional.empty();
    }
    double[] cuts = cuts(most);
    double[] starts =
        DoubleStream.concat(Arrays.stream(cuts), pieces.stream().mapToDouble(Piece::first))
            .sorted()
            .distinct()
            .toArray();
    int[] bins =
        Vectors.ints(starts.length - 1, i -> Vectors.countBelow(cuts, starts[i] + 0.5) - 1);
    double[] shares =
        Vectors.of(
            cuts.length - (blanks > 0 ? 0 : 1),
            bin -> bin < cuts.length - 1 ? rows(cuts[bin], cuts[bin + 1]) : blanks);
    Bins own =
        new Bins(
            scale,
            starts,
            Vectors.of(bins.length, i -> rows(starts[i], starts[i + 1]) / shares[bins[i]]),
            bins,
            blanks > 0);
    double[] edges =
        Vectors.of(
            cuts.length,
            i ->
                i == 0
                    ? Double.NEGATIVE_INFINITY
                    : i == cuts.length - 1 ? Double.POSITIVE_INFINITY : (cuts[i] - 0.5) / scale);
    boolean isTime = column.notation().time().isPresent();
    Column.Type type =
        !isTime && scale == 1 && Arrays.equals(cuts, new double[] {0, 1, 2})
            ? Column.Type.BINARY
            : isTime || scale == 1 ? Column.Type.INTEGER : Column.Type.REAL;
    return Optional.of(
        new Found(
            new Column(column.name(), type, List.of(), column.notation()),
            own,
            new Cut.Variable(Cut.ofEdges(index, edges), shares, false)));
  }

  /**
   * The first steps of the bins, and the end. Few values each get a bin, and so does a common one.
   * The rest are cut at wide gaps and at quantiles.
   */
  private double[] cuts(int most) {
    double first = pieces.get(0).first;
    double end = pieces.get(pieces.size() - 1).end;
    if (end - first <= 1.5 * most) {
      return Vectors.of((int) (end - first) + 1, i -> first + i);
    }
    Predicate<Piece> isCommon = own -> own.end - own.first == 1 && own.rows > total() / most;
    double rest = pieces.stream().filter(isCommon.negate()).mapToDouble(Piece::rows).sum();
    double each =
        Math.max(
            total() / most / 3,
            rest / Math.max(1, most - pieces.stream().filter(isCommon).count()));
    Predicate<Piece> isGap =
        own ->
            own.rows <= EMPTY
                && own.end - own.first > WIDE * (end - first)
                && Math.min(rows(first, own.first), rows(own.end, end)) > each / 2;
    DoubleStream.Builder cuts = DoubleStream.builder().add(first).add(end);
    double open = 0;
    for (Piece own : pieces) {
      if (isCommon.test(own)) {
        cuts.add(own.first).add(own.end);
        open = 0;
      } else if (isGap.test(own)) {
        cuts.add(Math.floor((own.first + own.end) / 2));
        open = 0;
      } else {
        for (open += own.rows; open > 1.001 * each; open -= each) {
          cuts.add(own.end - Math.rint((own.end - own.first) * (open - each) / own.rows));
        }
      }
    }
    return cuts.build()
        .map(step -> Vectors.clamp(step, first, end) + 0.0)
        .sorted()
        .distinct()
        .toArray();
  }

  private int parts(Piece own) {
    return (int)
        Math.max(
            1, Math.min(Math.min(MOST_PARTS, own.end - own.first), own.rows / (PART * deviation)));
  }

  private double total() {
    return pieces.stream().mapToDouble(Piece::rows).sum();
  }

  private double rows(double first, double end) {
    return pieces.stream()
        .mapToDouble(
            own ->
                own.rows
                    * Math.max(0, Math.min(end, own.end) - Math.max(first, own.first))
                    / (own.end - own.first))
        .sum();
  }

  /** Adds a piece that has steps, after an empty one for any gap before it. */
  private static void add(List<Piece> pieces, Piece next) {
    if (next.end > next.first) {
      double from = pieces.isEmpty() ? next.first : pieces.get(pieces.size() - 1).end;
      double to = next.first;
      if (from < to) {
        pieces.add(new Piece(from, to, EMPTY));
      }
      pieces.add(next);
    }
  }
}
