package org.neboa.domain.internal.quality;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What all the checks found, in figures and in plain words.
 *
 * @param summaries of whole sequences; none if the rows are independent
 * @param unit what the detector and the checks for copies judge: rows or sequences
 * @param faults what is wrong with each column's invalid cells, by the column's name
 * @param cautions what limits the worth of the figures, as sentences
 */
public record QualityFindings(
    Finding detector,
    List<Finding> columns,
    List<Finding> pairs,
    List<Finding> summaries,
    List<Finding> invalid,
    List<Finding> leaks,
    Finding copies,
    Finding nearer,
    Finding close,
    int syntheticRows,
    String unit,
    Map<String, Set<String>> faults,
    List<String> cautions) {
  private static final int MOST_NAMED = 3;

  /** Below this AUC a difference is called slight, and from the next it is called plain to see. */
  private static final double SLIGHT = 0.65;

  private static final double PLAIN = 0.85;

  public boolean passes() {
    return !anyFails(
        List.of(
            List.of(detector, copies, nearer, close), columns, pairs, summaries, invalid, leaks));
  }

  /** A sentence on likeness, one on copying, one for each failed check, and any cautions. */
  public List<String> verdict() {
    // A column that is wrong by itself makes all its pairs wrong, so the other pairs say more.
    List<String> wrong = failed(columns).flatMap(column -> column.columns().stream()).toList();
    Comparator<Finding> explainedLast =
        Comparator.comparing(pair -> !Collections.disjoint(pair.columns(), wrong));
    Stream<Finding> wrongPairs = failed(pairs).sorted(explainedLast);
    List<String> lines = new ArrayList<>(List.of(likeness(), copying()));
    lines.replaceAll(line -> line.replaceAll("\\brow(s?)\\b", unit.replaceFirst("s$", "\\$1")));
    add(lines, "Columns that leak real values", leaks, failed(leaks).map(QualityFindings::leak));
    add(lines, "Columns with invalid cells", invalid, failed(invalid).map(this::withFaults));
    add(lines, "Columns that differ", columns, failed(columns).map(Finding::names));
    add(lines, "Pairs that differ", pairs, wrongPairs.map(Finding::names));
    add(
        lines,
        "Summaries of sequences that differ",
        summaries,
        failed(summaries).map(Finding::names));
    lines.addAll(cautions);
    return List.copyOf(lines);
  }

  private String likeness() {
    double auc = detector.synthetic();
    if (detector.fails()) {
      String plain = auc < PLAIN ? "can be told from real ones" : "are easy to tell from real ones";
      String words = auc < SLIGHT ? "differ slightly from real ones" : plain;
      return "The synthetic rows %s: shown one of each, a detector picks the real row %s of the time."
          .formatted(words, percent(auc));
    }
    return anyFails(List.of(columns, pairs, summaries, invalid))
        ? "A detector cannot tell the synthetic rows from real ones, but other checks can."
        : "These checks cannot tell the synthetic rows from real ones.";
  }

  private String copying() {
    long count = Math.round(copies.synthetic() * syntheticRows);
    String shares = percent(copies.synthetic()) + ", against " + percent(copies.heldOut());
    String counted =
        count + " of " + syntheticRows + " are exact copies (" + shares + " of held-out rows)";
    if (copies.fails()) {
      return "They repeat training rows: " + counted + ".";
    }
    if (nearer.fails() || close.fails()) {
      return "They lie nearer to the training rows than held-out rows do, so they may give those away.";
    }
    if (leaks.stream().anyMatch(Finding::fails)) {
      return "They repeat values that only one or two training subjects hold.";
    }
    return "They are no nearer to the training rows than chance allows"
        + (copies.synthetic() > 0 ? ", though " + counted : "")
        + ". That is no guarantee of privacy.";
  }

  private static String leak(Finding leak) {
    return "%s (%s of rows, against %s held out)"
        .formatted(leak.names(), percent(leak.synthetic()), percent(leak.heldOut()));
  }

  private String withFaults(Finding column) {
    String kinds = String.join(", ", faults.getOrDefault(column.columns().get(0), Set.of()));
    return "%s (%s: %s)".formatted(column.names(), percent(column.synthetic()), kinds);
  }

  private static boolean anyFails(List<List<Finding>> lists) {
    return lists.stream().flatMap(List::stream).anyMatch(Finding::fails);
  }

  /** The worst first. */
  private static Stream<Finding> failed(List<Finding> all) {
    return all.stream().filter(Finding::fails).sorted(Comparator.comparingDouble(Finding::room));
  }

  private static void add(
      List<String> lines, String what, List<Finding> all, Stream<String> wrong) {
    List<String> failed = wrong.toList();
    if (!failed.isEmpty()) {
      String named = failed.stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
      String rest =
          failed.size() > MOST_NAMED ? " and " + (failed.size() - MOST_NAMED) + " more" : "";
      lines.add("%s (%s of %s): %s%s.".formatted(what, failed.size(), all.size(), named, rest));
    }
  }

  /** Three significant digits, so that a rare event does not read as none. */
  private static String percent(double share) {
    BigDecimal rounded = BigDecimal.valueOf(100 * share).round(new MathContext(3));
    return rounded.stripTrailingZeros().toPlainString() + "%";
  }
}
