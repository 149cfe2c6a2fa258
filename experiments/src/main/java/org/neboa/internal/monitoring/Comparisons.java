package org.neboa.internal.monitoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Shift;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.domain.internal.evaluation.RowScorer;

/**
 * Some rows' counts beside those that a fit remembers: of each column, of each column's surprise,
 * and of the log-density. The counts of several blocks of rows add up.
 */
public final class Comparisons {
  private static final double[] SURPRISE_QUANTILES = {0.5, 0.8, 0.9, 0.95, 0.99};
  private static final double[] DENSITY_QUANTILES = {0.01, 0.05, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99};

  /** Cuts lie this far past a held-out value, so that rounding cannot carry its equals across. */
  private static final double MARGIN = 0.005;

  /** One aspect's strongest change, with the log of its p-value among that aspect's tests alone. */
  private record Finding(
      Optional<String> column,
      Shift.Aspect aspect,
      double logP,
      String description,
      List<Shift.Bin> bins) {}

  private final Schema schema;
  private final boolean explains;
  private final List<Histogram> before;
  private final List<Histogram> now;

  private Comparisons(
      Schema schema, boolean explains, List<Histogram> before, List<Histogram> now) {
    this.schema = schema;
    this.explains = explains;
    this.before = before;
    this.now = now;
  }

  public static Comparisons of(Reference reference, RowScorer scorer, Binding rows) {
    if (!reference.arrays().has(Histogram.ARRAY)) {
      throw new InputException(
          "this model keeps no summary of its training rows to compare with; fit it again, without"
              + " --no-percentiles, and with the orderings that will score");
    }
    Schema schema = scorer.model().schema();
    int D = schema.width();
    if (rows.rows() == 0) {
      throw new InputException("there are no rows to compare");
    }

    Oddities heldOut = reference.oddities(D);
    Oddities batch = Oddities.of(scorer, Neighbours.NONE, reference.isExplained(), rows);
    List<Histogram> before = new ArrayList<>(Histogram.restore(reference.arrays(), schema));
    List<Histogram> now = new ArrayList<>();
    IntStream.range(0, D).forEach(i -> now.add(before.get(i).counting(values(rows, i))));
    for (int i = 0; i <= D; i++) {
      double[] usual = i < D ? heldOut.surprisesOf(i) : heldOut.unlikeliness();
      double[] cuts =
          Arrays.stream(i < D ? SURPRISE_QUANTILES : DENSITY_QUANTILES)
              .map(share -> Rarity.quantile(usual, share) + MARGIN)
              .distinct()
              .toArray();
      before.add(Histogram.of(false, cuts, usual));
      now.add(Histogram.of(false, cuts, i < D ? batch.surprisesOf(i) : batch.unlikeliness()));
    }
    return new Comparisons(schema, reference.isExplained(), before, now);
  }

  /** A label as the model's index of it, or -1 if it is unseen. */
  private static double[] values(Binding rows, int i) {
    double[] values = rows.all().column(i);
    Arrays.setAll(values, row -> rows.mark(row, i) == Binding.Mark.UNSEEN ? -1 : values[row]);
    return values;
  }

  public Comparisons plus(Comparisons other) {
    if (!schema.equals(other.schema)
        || !IntStream.range(0, now.size())
            .allMatch(i -> Arrays.equals(now.get(i).marks(), other.now.get(i).marks()))) {
      throw new InputException("only the drifts of one model can be joined");
    }
    return new Comparisons(
        schema,
        explains,
        before,
        IntStream.range(0, now.size()).mapToObj(i -> now.get(i).plus(other.now.get(i))).toList());
  }

  public long rows() {
    return now.get(0).rows();
  }

  /** Every aspect, the most changed first, with Holm's allowance for their number. */
  public List<Shift> shifts() {
    List<Finding> sorted =
        findings().stream().sorted(Comparator.comparingDouble(Finding::logP)).toList();
    List<Shift> all = new ArrayList<>();
    double p = 0;
    for (Finding own : sorted) {
      p = Math.min(1, Math.max(p, (sorted.size() - all.size()) * Math.exp(own.logP)));
      all.add(new Shift(own.column, own.aspect, p, own.description, own.bins));
    }
    return all;
  }

  private List<Finding> findings() {
    int D = schema.width();
    List<Finding> all = new ArrayList<>();
    IntStream.range(0, D).mapToObj(this::ofValues).forEach(all::add);
    for (int i = 0; i < D && explains; i++) {
      all.add(ofMeasure(D + i, Optional.of(schema.names().get(i)), Shift.Aspect.RELATIONS));
    }
    all.add(ofMeasure(2 * D, Optional.empty(), Shift.Aspect.ROWS));
    return all;
  }

  private Finding ofValues(int i) {
    Column column = schema.columns().get(i);
    Histogram then = before.get(i);
    Histogram later = now.get(i);
    double[] marks = then.marks();
    long knownThen = then.rows() - then.blanks();
    long knownNow = later.rows() - later.blanks();
    List<ShareTest> tests = new ArrayList<>();
    tests.add(new ShareTest("blank", then.blanks(), then.rows(), later.blanks(), later.rows()));
    List<String> names = new ArrayList<>();
    for (int bin = 0; bin < marks.length + (then.ofLabels() ? 1 : 0); bin++) {
      names.add(
          bin == marks.length
              ? "rare or new values"
              : then.ofLabels() ? column.spell(marks[bin]) : upTo(column, marks[bin]));
      tests.add(new ShareTest(names.get(bin), then.at(bin), knownThen, later.at(bin), knownNow));
    }
    if (!then.ofLabels()) {
      names.add("higher");
    }
    names.add("blank");
    String means =
        then.ofLabels() || knownThen == 0 || knownNow == 0
            ? ""
            : "; mean %s, was %s"
                .formatted(
                    shown(column, later.sum() / (double) knownNow),
                    shown(column, then.sum() / (double) knownThen));
    return finding(i, Optional.of(column.name()), Shift.Aspect.VALUES, tests, names, means);
  }

  /** Each test is of the share above a cut. */
  private Finding ofMeasure(int i, Optional<String> column, Shift.Aspect aspect) {
    Histogram then = before.get(i);
    Histogram later = now.get(i);
    List<ShareTest> tests = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int bin = 0; bin < then.marks().length; bin++) {
      String nats =
          Messages.significant(
              aspect == Shift.Aspect.ROWS ? -then.marks()[bin] : then.marks()[bin]);
      names.add((aspect == Shift.Aspect.ROWS ? "from " : "up to ") + nats);
      tests.add(
          new ShareTest(
              aspect == Shift.Aspect.ROWS
                  ? "log-density under " + nats
                  : "over " + nats + " nats of surprise, given the other cells",
              then.rows() - then.at(bin),
              then.rows(),
              later.rows() - later.at(bin),
              later.rows()));
    }
    names.add(aspect == Shift.Aspect.ROWS ? "lower" : "higher");
    return finding(i, column, aspect, tests, names, "");
  }

  /** The strongest of some tests, with Bonferroni's allowance for their number. */
  private Finding finding(
      int i,
      Optional<String> column,
      Shift.Aspect aspect,
      List<ShareTest> tests,
      List<String> names,
      String more) {
    ShareTest strongest =
        Collections.min(
            tests,
            Comparator.comparingDouble(ShareTest::logP)
                .thenComparing(test -> test.before() - test.now()));
    ToDoubleBiFunction<Histogram, Integer> share =
        (own, bin) -> (double) own.counts()[bin] / (double) Math.max(1, own.rows());
    List<Shift.Bin> bins =
        IntStream.range(0, names.size())
            .mapToObj(
                bin ->
                    new Shift.Bin(
                        names.get(bin),
                        share.applyAsDouble(before.get(i), bin),
                        share.applyAsDouble(now.get(i), bin)))
            .toList();
    return new Finding(
        column,
        aspect,
        Math.min(0, strongest.logP() + Math.log(tests.size())),
        "%s: %s, was %s%s"
            .formatted(
                strongest.property(), percent(strongest.now()), percent(strongest.before()), more),
        bins);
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
