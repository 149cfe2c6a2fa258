package org.neboa.domain.internal.monitoring;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Shift;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.monitoring.ShareChange.Share;
import org.neboa.domain.internal.monitoring.ShareChange.Spread;

/**
 * One aspect of the rows as it was counted at the fit, and its tests for a change.
 *
 * @param values gives the aspect's value in each of some rows
 */
record Watched(
    Optional<Column> column,
    Shift.Aspect aspect,
    Use use,
    Histogram before,
    BiFunction<Table, OutlierMeasures, double[]> values) {
  /**
   * A batch's measures count as so many nats less. Many rows may share one surprise, which differs
   * a little between the model and those that scored the held-out rows.
   */
  private static final double MARGIN = 0.25;

  /** Which batches it is tested in, and how. */
  enum Use {
    ALWAYS,
    /** Only those that lie among the training rows in time. */
    PAST,
    LATER,
    /** In any batch, but in later ones only for blanks. */
    MOVING
  }

  /** The share of the rows, or of the known cells, that lie in the bins from one up to another. */
  record Test(int from, int to, boolean amongKnown) {
    Share in(Histogram counts) {
      return new Share(
          (double) counts.between(from, to),
          (double) (amongKnown ? counts.known() : counts.rows()));
    }
  }

  /**
   * For values: of the blanks, and of each label or of the numbers up to each cut. For a measure:
   * of the rows above each cut.
   */
  List<Test> tests() {
    int marks = before.bins().marks().length;
    if (aspect != Shift.Aspect.VALUES) {
      return Vectors.list(marks, bin -> new Test(bin + 1, marks + 1, false));
    }
    boolean ofLabels = before.bins().ofLabels();
    Stream<Test> known =
        IntStream.range(0, marks + (ofLabels ? 1 : 0))
            .mapToObj(bin -> new Test(ofLabels ? bin : 0, bin + 1, true));
    return Stream.concat(Stream.of(new Test(marks + 1, marks + 2, false)), known).toList();
  }

  /**
   * Its strongest test, with Bonferroni's allowance for the rest. A measure can only change for the
   * worse, since the model itself is a little better than those that scored held-out rows.
   */
  Optional<Change> change(Histogram now, IntFunction<Spread> spread, boolean isLater) {
    if (use == (isLater ? Use.PAST : Use.LATER) || now.rows() == 0) {
      return Optional.empty();
    }
    boolean ofValues = aspect == Shift.Aspect.VALUES;
    boolean ofBlanks = isLater && use == Use.MOVING;
    List<Test> tests = ofBlanks ? tests().subList(0, 1) : tests();
    List<ShareChange> each =
        Vectors.list(
            tests.size(),
            t -> new ShareChange(tests.get(t).in(before), tests.get(t).in(now), spread.apply(t)));
    double[] logs =
        each.stream().mapToDouble(own -> ofValues ? own.logP() : own.logPOfRise()).toArray();
    double[] sizes =
        each.stream()
            .mapToDouble(own -> Math.abs(own.now().value() - own.before().value()))
            .map(size -> Double.isNaN(size) ? 0 : size)
            .toArray();
    int best =
        Collections.min(
            Ints.asList(Vectors.range(logs.length)),
            Comparator.<Integer>comparingDouble(t -> logs[t]).thenComparing(t -> -sizes[t]));
    String words =
        Change.words(
            property(tests.get(best)),
            each.get(best).now().value(),
            each.get(best).before().value());
    if (ofValues
        && !ofBlanks
        && before.bins().marks().length > 0
        && !before.bins().ofLabels()
        && before.known() > 0
        && now.known() > 0) {
      words += "; mean %s, was %s".formatted(shown(now.mean()), shown(before.mean()));
    }
    // A measure is never blank.
    List<Shift.Bin> bins =
        Vectors.list(
            before.bins().count() - (ofValues ? 0 : 1),
            i -> new Shift.Bin(name(i), before.share(i), now.share(i)));
    return Optional.of(
        new Change(
            column.map(Column::name),
            aspect,
            Math.min(0, logs[best] + Math.log(logs.length)),
            Doubles.max(sizes),
            words,
            bins));
  }

  /** A batch's values, in the bins of the fit. */
  Histogram count(Table rows, OutlierMeasures measures) {
    double margin = aspect == Shift.Aspect.VALUES ? 0 : MARGIN;
    return Histogram.of(
        before.bins(), Arrays.stream(values.apply(rows, measures)).map(x -> x - margin).toArray());
  }

  private String property(Test test) {
    return switch (aspect) {
      case ROWS -> "log-density under " + nats(test.from - 1);
      case RELATIONS -> "over " + nats(test.from - 1) + " nats of surprise, given the other cells";
      default -> name(test.to - 1);
    };
  }

  private String name(int bin) {
    double[] marks = before.bins().marks();
    boolean ofLabels = before.bins().ofLabels();
    if (bin >= marks.length) {
      String others =
          marks.length == 0
              ? "known"
              : ofLabels ? "rare or new values" : aspect == Shift.Aspect.ROWS ? "lower" : "higher";
      return bin > marks.length ? "blank" : others;
    }
    if (aspect != Shift.Aspect.VALUES) {
      return (aspect == Shift.Aspect.ROWS ? "from " : "up to ") + nats(bin);
    }
    return ofLabels ? column.orElseThrow().spell(marks[bin]) : upTo(marks[bin]);
  }

  /** Whole rows are counted by their losses, but described by their log-densities. */
  private String nats(int bin) {
    return Messages.significant(
        (aspect == Shift.Aspect.ROWS ? -1 : 1) * before.bins().marks()[bin]);
  }

  /** A cut just under a value stands for "less than" that value. */
  private String upTo(double cut) {
    double next = Math.nextUp(cut);
    boolean isUnder = Double.toString(next).length() < Double.toString(cut).length() - 3;
    return (isUnder ? "under " : "up to ") + column.orElseThrow().spell(isUnder ? next : cut);
  }

  private String shown(double mean) {
    Column own = column.orElseThrow();
    return own.notation().time().isPresent() ? own.spell(mean) : Messages.significant(mean);
  }
}
