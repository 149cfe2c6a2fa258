package org.neboa;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.people.StandIns;
import org.neboa.domain.internal.quality.Finding;
import org.neboa.domain.internal.quality.MatchedTables;
import org.neboa.domain.internal.quality.QualityChecks;
import org.neboa.domain.internal.quality.QualityFindings;

/**
 * How synthetic rows compare with real ones, from {@link Neboa#quality}. Passing is no guarantee of
 * privacy. Immutable.
 */
public final class Quality {
  private final QualityFindings found;

  /**
   * One figure from 0 to 1, for the synthetic rows and for the held-out ones.
   *
   * @param columns those that it is about, or none if it is about whole rows
   * @param limit the most that chance explains, at these numbers of rows
   */
  public record Check(List<String> columns, double synthetic, double heldOut, double limit) {
    public Check {
      columns = List.copyOf(columns);
    }

    public boolean passes() {
      return synthetic <= limit;
    }
  }

  Quality(Table train, Table heldOut, Table synthetic, long seed, Progress progress) {
    MatchedTables tables =
        MatchedTables.of(train, heldOut, synthetic, text -> ParsedNumber.of(text).value());
    ToDoubleFunction<Unmodelled> chanceOfEach =
        own -> own.standIn().map(f -> new StandIns(f, own.name(), 0).chanceOfEach()).orElse(0.0);
    this.found = new QualityChecks(tables, seed).run(chanceOfEach, progress);
  }

  /**
   * The area under the ROC curve of boosted trees that tell the rows from real ones; 0.5 is ideal.
   */
  public Check detector() {
    return check(found.detector());
  }

  /**
   * Each column's distance from the training rows: Kolmogorov-Smirnov for numbers, and total
   * variation for labels.
   */
  public List<Check> columns() {
    return checks(found.columns());
  }

  /** For each pair of columns, the total variation distance from the training rows. */
  public List<Check> pairs() {
    return checks(found.pairs());
  }

  /**
   * For sequences, the same as {@link #columns} for their lengths, and for each column's first
   * value, mean, spread, number of values and change in a step. The detector and the checks for
   * copies then judge whole sequences too.
   */
  public List<Check> summaries() {
    return checks(found.summaries());
  }

  /**
   * Each column's share of cells that the training rows rule out: numbers out of range, fractions
   * among whole numbers, unseen labels, and blanks where there were none.
   */
  public List<Check> invalid() {
    return checks(found.invalid());
  }

  /**
   * For each column, identifiers and free text included, the share of rows whose cell is a value
   * that only one or two training subjects hold.
   */
  public List<Check> leaks() {
    return checks(found.leaks());
  }

  /** The share of rows that equal a training row. */
  public Check copies() {
    return check(found.copies());
  }

  /** The share of rows nearer to the training rows than to as many held-out rows; 0.5 is ideal. */
  public Check nearer() {
    return check(found.nearer());
  }

  /** The share of rows that are nearer to a training row than 95% of the held-out rows are. */
  public Check close() {
    return check(found.close());
  }

  /** Whether every check is within its limit. */
  public boolean passes() {
    return found.passes();
  }

  /** The findings in plain sentences, whose wording may change between releases. */
  public List<String> verdict() {
    return found.verdict();
  }

  @Override
  public String toString() {
    return String.join("\n", verdict());
  }

  private static Check check(Finding one) {
    return new Check(one.columns(), one.synthetic(), one.heldOut(), one.limit());
  }

  private static List<Check> checks(List<Finding> all) {
    return all.stream().map(Quality::check).toList();
  }
}
