package org.neboa;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.quality.Finding;
import org.neboa.domain.internal.quality.QualityFindings;

/** The findings of a check of quality in plain words. */
final class QualityVerdict {
  private static final int MOST_NAMED = 3;

  /** Below this AUC a difference is called slight, and from the next it is called plain to see. */
  private static final double SLIGHT = 0.65;

  private static final double PLAIN = 0.85;

  private QualityVerdict() {}

  /** A sentence on likeness, one on copying, one for each failed check, and any cautions. */
  static List<String> of(QualityFindings found) {
    List<String> lines = new ArrayList<>(List.of(likeness(found), copying(found)));
    Function<Finding, String> faults =
        column ->
            "%s (%s: %s)"
                .formatted(
                    names(column),
                    percent(column.synthetic()),
                    String.join(
                        ", ", found.faults().getOrDefault(column.columns().get(0), Set.of())));
    failed(
            "Columns that leak real values",
            found.leaks(),
            finding -> false,
            leak ->
                "%s (%s of rows, against %s held out)"
                    .formatted(names(leak), percent(leak.synthetic()), percent(leak.heldOut())))
        .ifPresent(lines::add);
    failed("Columns with invalid cells", found.invalid(), finding -> false, faults)
        .ifPresent(lines::add);
    failed("Columns that differ", found.columns(), finding -> false, QualityVerdict::names)
        .ifPresent(lines::add);
    // A column that is wrong by itself makes all its pairs wrong, so the other pairs say more.
    Set<String> wrong =
        found.columns().stream()
            .filter(Finding::fails)
            .map(column -> column.columns().get(0))
            .collect(Collectors.toSet());
    Predicate<Finding> explained = pair -> pair.columns().stream().anyMatch(wrong::contains);
    failed("Pairs that differ", found.pairs(), explained, QualityVerdict::names)
        .ifPresent(lines::add);
    lines.addAll(found.cautions());
    return lines;
  }

  private static String likeness(QualityFindings found) {
    double auc = found.detector().synthetic();
    if (found.detector().fails()) {
      String words =
          auc < SLIGHT
              ? "differ slightly from real ones"
              : auc < PLAIN ? "can be told from real ones" : "are easy to tell from real ones";
      return "The synthetic rows %s: shown one of each, a detector picks the real row %s of the time."
          .formatted(words, percent(auc));
    }
    return Stream.of(found.columns(), found.pairs(), found.invalid())
            .flatMap(List::stream)
            .anyMatch(Finding::fails)
        ? "A detector cannot tell the synthetic rows from real ones, but other checks can."
        : "These checks cannot tell the synthetic rows from real ones.";
  }

  private static String copying(QualityFindings found) {
    Finding copies = found.copies();
    String counted =
        "%s of %s are exact copies (%s, against %s of held-out rows)"
            .formatted(
                Math.round(copies.synthetic() * found.syntheticRows()),
                found.syntheticRows(),
                percent(copies.synthetic()),
                percent(copies.heldOut()));
    if (copies.fails()) {
      return "They repeat training rows: " + counted + ".";
    }

    if (found.nearer().fails() || found.close().fails()) {
      return "They lie nearer to the training rows than held-out rows do, so they may give those"
          + " away.";
    }
    if (found.leaks().stream().anyMatch(Finding::fails)) {
      return "They repeat values that only one or two training subjects hold.";
    }
    return "They are no nearer to the training rows than chance allows"
        + (copies.synthetic() > 0 ? ", though " + counted : "")
        + ". That is no guarantee of privacy.";
  }

  private static Optional<String> failed(
      String what,
      List<Finding> all,
      Predicate<Finding> namedLast,
      Function<Finding, String> words) {
    List<String> failed =
        all.stream()
            .filter(Finding::fails)
            .sorted(Comparator.comparing(namedLast::test).thenComparingDouble(one -> -one.excess()))
            .map(words)
            .toList();
    return failed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s (%s of %s): %s.".formatted(what, failed.size(), all.size(), some(failed)));
  }

  private static String names(Finding finding) {
    return finding.columns().stream().map(Messages::quoted).collect(Collectors.joining(" with "));
  }

  private static String some(List<String> items) {
    String named = items.stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
    return items.size() > MOST_NAMED
        ? named + " and " + (items.size() - MOST_NAMED) + " more"
        : named;
  }

  /** Three significant digits, so that a rare event does not read as none. */
  private static String percent(double share) {
    return BigDecimal.valueOf(100 * share)
            .round(new MathContext(3))
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }
}
