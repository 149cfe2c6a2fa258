package org.neboa.domain.internal.families.privatenet;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.hipparchus.util.MathArrays;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Vectors;

/**
 * A column as a network's variable. Its values lie on a grid of steps, where a label's step is its
 * index. Runs of steps make pieces, within which all are equally likely, and runs of pieces make
 * bins, which are the variable's states.
 *
 * @param scale the steps in a unit
 * @param starts each piece's first step, and then the step after the last piece
 * @param shares each piece's share of its bin
 * @param bins each piece's
 * @param hasBlanks whether one more state stands for a blank
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Bins(double scale, double[] starts, double[] shares, int[] bins, boolean hasBlanks) {
  /** About what lies beyond an end, as a share of its bin. */
  private static final double TAIL = 0.01;

  static Bins ofLabels(int count, boolean hasBlanks) {
    return new Bins(
        1,
        Vectors.of(count + 1, i -> i),
        Vectors.filled(count, 1),
        Vectors.range(count),
        hasBlanks);
  }

  static Bins read(Packed.Reader in, Column column) {
    double[] head = in.next(2);
    double[] starts = in.next();
    Bins own =
        new Bins(
            head[0],
            starts,
            in.next(starts.length - 1),
            in.nextIndices(starts.length),
            head[1] == 1);
    in.require(
        own.scale > 0
            && starts.length > 1
            && own.bins.length == own.shares.length
            && Arrays.stream(own.shares).allMatch(share -> share > 0 && share < 2)
            && Comparators.isInOrder(Ints.asList(own.bins), Integer::compare)
            && Arrays.stream(own.bins).distinct().count() == own.count()
            && (column.isNumeric()
                || (own.scale == 1
                    && Arrays.equals(starts, ofLabels(column.states(), false).starts)))
            && Comparators.isInStrictOrder(Doubles.asList(starts), Double::compare));
    return own;
  }

  void write(Packed.Writer out) {
    out.add(scale, hasBlanks ? 1 : 0).add(starts).add(shares).add(bins);
  }

  int count() {
    return bins[bins.length - 1] + 1;
  }

  /** The first step of a bin, or the one after the last bin. */
  double start(int bin) {
    return starts[bin == count() ? bins.length : Ints.indexOf(bins, bin)];
  }

  /** A value beyond the ends is in the nearest bin, and a blank stays one. */
  double binOf(double value) {
    return Double.isNaN(value)
        ? value
        : bins[Math.max(0, Math.min(bins.length - 1, pieceOf(value)))];
  }

  boolean isBeyond(double value) {
    return !Double.isNaN(value) && (pieceOf(value) < 0 || pieceOf(value) == bins.length);
  }

  /**
   * Of a value, given its bin. Noise hides a column's true ends, so beyond them it falls as a heavy
   * tail does.
   */
  double logDensity(double value) {
    int piece = pieceOf(value);
    double range = starts[bins.length] - starts[0];
    double away = Math.max(starts[0] - value * scale, value * scale - starts[bins.length]);
    return isBeyond(value)
        ? Math.log(TAIL * range * scale) - 2 * Math.log(range + 1 + away)
        : Math.log(shares[piece] / width(piece) * scale);
  }

  /** The variable, with a range such as 17..22 as the name of a bin of numbers. */
  Column variable(Column column) {
    List<String> names =
        new ArrayList<>(
            Vectors.list(
                count(),
                bin ->
                    DoubleStream.of(start(bin), start(bin + 1) - 1)
                        .distinct()
                        .mapToObj(step -> column.spell(step / scale))
                        .collect(Collectors.joining(".."))));
    if (hasBlanks) {
      names.add(
          Stream.iterate("blank", name -> name + "_")
              .filter(name -> !names.contains(name))
              .findFirst()
              .orElseThrow());
    }
    return Column.categorical(column.name(), names);
  }

  /** The distribution of a cell that is not blank, if the states have these weights. */
  CellDistribution given(double[] weights) {
    return new Pieces(
        this,
        MathArrays.normalizeArray(
            Vectors.of(bins.length, piece -> weights[bins[piece]] * shares[piece]), 1));
  }

  private int pieceOf(double value) {
    return Vectors.countBelow(starts, Math.rint(value * scale) + 0.5) - 1;
  }

  private double width(int piece) {
    return starts[piece + 1] - starts[piece];
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Pieces(Bins own, double[] masses) implements CellDistribution {

    @Override
    public Kind kind() {
      return Kind.EXACT;
    }

    @Override
    public double probability(double low, double high) {
      return Math.max(0, below(last(high) + 1) - below(first(low)));
    }

    @Override
    public double mean() {
      return Vectors.sum(
              masses.length, i -> masses[i] * (own.starts[i] + own.starts[i + 1] - 1) / 2)
          / own.scale;
    }

    @Override
    public double quantile(double share) {
      int piece = 0;
      double left = Math.max(share, Double.MIN_VALUE);
      int end = masses.length - 1;
      while (masses[end] == 0) {
        end--;
      }
      for (; piece < end && left > masses[piece]; piece++) {
        left -= masses[piece];
      }
      return (own.starts[piece]
              + Vectors.clamp(
                  Math.ceil(left / masses[piece] * own.width(piece)) - 1, 0, own.width(piece) - 1))
          / own.scale;
    }

    @Override
    public double draw(double low, double high, double uniform) {
      return Vectors.clamp(
              quantile(below(first(low)) + uniform * probability(low, high)),
              first(low) / own.scale,
              last(high) / own.scale)
          + 0.0;
    }

    private double first(double low) {
      return nearest(low) + (nearest(low) / own.scale < low ? 1 : 0);
    }

    private double last(double high) {
      return nearest(high) - (nearest(high) / own.scale > high ? 1 : 0);
    }

    private double nearest(double value) {
      return Math.rint(value * own.scale);
    }

    private double below(double step) {
      return Vectors.sum(
          masses.length,
          i -> masses[i] * Vectors.clamp((step - own.starts[i]) / own.width(i), 0, 1));
    }
  }
}
