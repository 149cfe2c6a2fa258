package org.neboa.domain.internal.monitoring;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.DoubleToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Shift;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * The stretches in which the training rows came: their days, weeks, months and years, or else the
 * parts of their folder.
 *
 * @param lengths in days, of each kind of period that there were enough of; 1 for parts
 * @param volume of the logarithm of the number of rows in the shortest: its mean, its variance, and
 *     how many periods those are from
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Periods(Timeline timeline, boolean areParts, double[] lengths, double[] volume) {
  private static final int LEAST = 4;

  /** Only the latest periods are learned from, which bounds the work. */
  private static final int MOST = 2000;

  /** A batch of more periods may be an extract, so its rows are not counted. */
  private static final int MOST_COUNTED = 10;

  /** However steady the training rows' volume was, it is taken to vary by a tenth. */
  private static final double LEAST_VARIANCE = 0.01;

  /** This share of a batch's rows at each end may be stragglers from other periods. */
  private static final double STRAGGLERS = 0.02;

  /** Each of the rows stands for {@code weight} training rows. */
  static Periods of(Table rows, Timeline timeline, double weight) {
    double[] days = timeline.clock().days(rows);
    int dayCount = split(days, 1).size();
    int partCount = split(parts(rows), 1).size();
    boolean areParts = partCount >= LEAST && partCount > 2 * dayCount;
    double[] places = areParts ? parts(rows) : days;
    DoubleStream tried =
        areParts
            ? DoubleStream.of(1)
            : dayCount < LEAST ? DoubleStream.of(1.0 / 24) : DoubleStream.of(1, 7, 30, 365);
    double[] lengths = tried.filter(length -> split(places, length).size() >= LEAST).toArray();
    List<int[]> shortest = lengths.length == 0 ? List.of() : split(places, lengths[0]);
    // The first and last days may be cut short.
    int ends = areParts || shortest.isEmpty() ? 0 : 1;
    double[] logs =
        shortest.subList(ends, shortest.size() - ends).stream()
            .mapToDouble(own -> Math.log(weight * own.length))
            .toArray();
    double[] volume =
        logs.length == 0
            ? new double[3]
            : new double[] {StatUtils.mean(logs), StatUtils.variance(logs), logs.length};
    return new Periods(timeline, areParts, lengths, volume);
  }

  static Periods none(Timeline timeline) {
    return new Periods(timeline, false, new double[0], new double[3]);
  }

  static Periods read(Packed.Reader in, Timeline timeline) {
    Periods read = new Periods(timeline, in.nextNumber() == 1, in.next(), in.next(3));
    in.require(Arrays.stream(read.lengths).allMatch(length -> length > 0) && read.volume[1] >= 0);
    return read;
  }

  void write(Packed.Writer out) {
    out.add(areParts ? 1.0 : 0.0).add(lengths).add(volume);
  }

  /** Of some tables' rows end to end: the groups of related rows, and each length's periods. */
  List<List<int[]>> groups(List<Table> tables) {
    List<int[]> related = new ArrayList<>();
    int[] starts = Vectors.starts(tables.size(), t -> tables.get(t).rows());
    for (int t : Vectors.range(tables.size())) {
      RowGroups.related(tables.get(t), 2).stream()
          .filter(rows -> rows.length > 1)
          .forEach(rows -> related.add(Arrays.stream(rows).map(r -> starts[t] + r).toArray()));
    }
    double[] places =
        tables.stream()
            .map(rows -> areParts ? parts(rows) : timeline.clock().days(rows))
            .flatMapToDouble(Arrays::stream)
            .toArray();
    return Stream.concat(
            Stream.of(related), Arrays.stream(lengths).mapToObj(length -> split(places, length)))
        .toList();
  }

  /** How many of a batch's rows are in each of the shortest periods. */
  Multiset<Long> count(Table rows) {
    Multiset<Long> counts = HashMultiset.create();
    Arrays.stream(lengths.length == 0 ? new double[0] : timeline.clock().days(rows))
        .filter(Double::isFinite)
        .forEach(day -> counts.add((long) Math.floor(day / lengths[0])));
    return counts;
  }

  /** The index of the length that a batch is like. It has none if it is spread over the past. */
  OptionalInt lengthOf(Multiset<Long> batch, boolean isLater) {
    if (lengths.length == 0 || areParts) {
      return areParts ? OptionalInt.of(0) : OptionalInt.empty();
    }
    double days = spanned(batch) * lengths[0];
    return !isLater && days > 0.75 * timeline.span().width()
        ? OptionalInt.empty()
        // Five working days are a week.
        : IntStream.range(0, lengths.length).filter(i -> i == 0 || 0.7 * lengths[i] <= days).max();
  }

  /** Student's test of the number of rows, unless the batch may be a sample. */
  Optional<Change> ofVolume(Multiset<Long> batch, long rows, boolean isLater) {
    double spanned = areParts ? 1 : spanned(batch);
    if (volume[2] < LEAST || spanned == 0 || spanned > (isLater ? MOST_COUNTED : 1)) {
      return Optional.empty();
    }
    double filled = areParts ? 1 : Math.min(spanned, batch.elementSet().size());
    double usual = Math.exp(volume[0]);
    // One day's delivery may have rows of several days.
    double expected = Math.max(usual, Math.min(filled * usual, (double) rows));
    double deviation = Math.sqrt((volume[1] + LEAST_VARIANCE) * (1 + 1 / volume[2]));
    double t = Math.abs(Math.log((double) rows / expected)) / deviation;
    double p = 2 * new TDistribution(volume[2] - 1).cumulativeProbability(-t);
    String words =
        "%s, where %s to %s are usual"
            .formatted(
                Messages.count(rows, "row"),
                Math.round(expected / Math.exp(2 * deviation)),
                Math.round(expected * Math.exp(2 * deviation)));
    double size = 1 - Math.min((double) rows / expected, expected / (double) rows);
    return Optional.of(
        new Change(Optional.empty(), Shift.Aspect.COUNT, Math.log(p), size, words, List.of()));
  }

  /** How many of the shortest periods a batch reaches over. */
  private static double spanned(Multiset<Long> batch) {
    long[] sorted = batch.elementSet().stream().mapToLong(period -> period).sorted().toArray();
    double[] upTo =
        Arrays.stream(Vectors.starts(sorted.length, i -> batch.count(sorted[i])))
            .asDoubleStream()
            .toArray();
    DoubleToLongFunction at = share -> sorted[Vectors.countBelow(upTo, share * batch.size()) - 1];
    return batch.isEmpty()
        ? 0
        : (double) (at.applyAsLong(1 - STRAGGLERS) - at.applyAsLong(STRAGGLERS) + 1);
  }

  private static double[] parts(Table rows) {
    return Vectors.of(rows.rows(), rows.fingerprints().parts().orElse(row -> Double.NaN));
  }

  /** The rows of each period that has any, in order. */
  private static List<int[]> split(double[] places, double length) {
    int[] known = Vectors.where(places.length, r -> Double.isFinite(places[r]));
    List<int[]> all =
        RowGroups.by(known.length, k -> Math.floor(places[known[k]] / length)).stream()
            .map(own -> Arrays.stream(own).map(k -> known[k]).toArray())
            .sorted(Comparator.comparingDouble(own -> places[own[0]]))
            .toList();
    return all.subList(Math.max(0, all.size() - MOST), all.size());
  }
}
