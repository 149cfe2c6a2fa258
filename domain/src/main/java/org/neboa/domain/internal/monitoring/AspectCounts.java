package org.neboa.domain.internal.monitoring;

import static org.neboa.api.Shift.Aspect.ROWS;
import static org.neboa.api.Shift.Aspect.VALUES;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.neboa.api.Column;
import org.neboa.api.Shift;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.math.Vectors;

/** One aspect of the rows, counted at the fit and in a batch, and tested for a change. */
record AspectCounts(Optional<Column> column, Shift.Aspect aspect, Histogram before, Histogram now) {
  /** An aspect's strongest test, and its log p-value with Bonferroni's allowance for the rest. */
  record Change(AspectCounts of, ShareChange test, double logP) {}

  boolean hasBinsOf(AspectCounts other) {
    return column.equals(other.column) && Arrays.equals(marks(), other.marks());
  }

  AspectCounts plus(AspectCounts other) {
    return new AspectCounts(column, aspect, before, now.plus(other.now));
  }

  Change strongest() {
    List<ShareChange> tests = aspect == VALUES ? testsOfValues() : testsOfTails();
    Comparator<ShareChange> byP = Comparator.comparingDouble(ShareChange::logP);
    ShareChange test = Collections.min(tests, byP.thenComparing(own -> own.before() - own.now()));
    return new Change(this, test, Math.min(0, test.logP() + Math.log(tests.size())));
  }

  Shift shift(ShareChange test, double pValue) {
    String words =
        "%s: %s, was %s".formatted(test.property(), percent(test.now()), percent(test.before()));
    if (aspect == VALUES && !before.bins().ofLabels() && before.known() > 0 && now.known() > 0) {
      Column own = column.orElseThrow();
      words += "; mean %s, was %s".formatted(shown(own, now.mean()), shown(own, before.mean()));
    }
    // A measure is never blank.
    int count = before.bins().count() - (aspect == VALUES ? 0 : 1);
    IntFunction<Shift.Bin> bin = i -> new Shift.Bin(name(i), before.share(i), now.share(i));
    return new Shift(column.map(Column::name), aspect, pValue, words, Vectors.list(count, bin));
  }

  /** Of the share of blanks, and among known cells of each label's, or of that up to each cut. */
  private List<ShareChange> testsOfValues() {
    List<ShareChange> tests = new ArrayList<>();
    tests.add(test("blank", own -> own.rows() - own.known(), Histogram::rows));
    int count = marks().length + (before.bins().ofLabels() ? 1 : 0);
    tests.addAll(Vectors.list(count, bin -> test(name(bin), own -> own.at(bin), Histogram::known)));
    return tests;
  }

  /** Of the share above each cut. */
  private List<ShareChange> testsOfTails() {
    String words =
        aspect == ROWS ? "log-density under %s" : "over %s nats of surprise, given the other cells";
    IntFunction<ShareChange> above =
        bin -> test(words.formatted(nats(bin)), own -> own.rows() - own.at(bin), Histogram::rows);
    return Vectors.list(marks().length, above);
  }

  private ShareChange test(
      String property, Function<Histogram, Long> hits, Function<Histogram, Long> among) {
    return new ShareChange(
        property, hits.apply(before), among.apply(before), hits.apply(now), among.apply(now));
  }

  private String name(int bin) {
    boolean ofLabels = before.bins().ofLabels();
    if (bin >= marks().length) {
      String others = ofLabels ? "rare or new values" : aspect == ROWS ? "lower" : "higher";
      return bin > marks().length ? "blank" : others;
    }
    if (aspect != VALUES) {
      return (aspect == ROWS ? "from " : "up to ") + nats(bin);
    }
    Column own = column.orElseThrow();
    return ofLabels ? own.spell(marks()[bin]) : upTo(own, marks()[bin]);
  }

  /** Whole rows are counted by their losses, but described by their log-densities. */
  private String nats(int bin) {
    return Messages.significant(aspect == ROWS ? -marks()[bin] : marks()[bin]);
  }

  private double[] marks() {
    return before.bins().marks();
  }

  /** A cut just under a value stands for "less than" that value. */
  private static String upTo(Column column, double cut) {
    double next = Math.nextUp(cut);
    boolean isUnder = Double.toString(next).length() < Double.toString(cut).length() - 3;
    return (isUnder ? "under " : "up to ") + column.spell(isUnder ? next : cut);
  }

  private static String shown(Column column, double mean) {
    return column.notation().time().isPresent() ? column.spell(mean) : Messages.significant(mean);
  }

  private static String percent(double share) {
    return Double.isNaN(share) ? "none" : String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}
