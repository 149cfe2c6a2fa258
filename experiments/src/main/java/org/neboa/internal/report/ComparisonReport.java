package org.neboa.internal.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import org.neboa.Neboa;
import org.neboa.Ranking;
import org.neboa.api.Difference;
import org.neboa.api.Evaluation;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.evaluation.Standing;

/** The report of {@code compare}. */
public final class ComparisonReport {
  private ComparisonReport() {}

  /** A sentence for each reason why families were not ranked. */
  public static List<String> leftOut(Ranking ranking) {
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    ranking
        .skipped()
        .forEach((name, why) -> byReason.computeIfAbsent(why, k -> new ArrayList<>()).add(name));
    return byReason.entrySet().stream()
        .map(why -> "Left out " + Messages.listed(why.getValue()) + ": " + why.getKey() + ".")
        .toList();
  }

  /** A sentence on the best mixture. */
  public static Optional<String> mixture(Ranking ranking) {
    if (ranking.mixture().isEmpty()) {
      return Optional.empty();
    }
    Ranking.Mixture mixture = ranking.mixture().get();
    StringJoiner sum = new StringJoiner(" + ");
    for (int k = 0; k < mixture.members().size(); k++) {
      sum.add(
          TextTable.fixed(mixture.weights().get(k), 2) + " " + mixture.members().get(k).family());
    }
    String mean = TextTable.fixed(mixture.scores().evaluation().meanLogDensity(), 3);
    Optional<String> gain = mixture.minus(ranking.best()).map(LeaderboardRow::figure);
    return Optional.of(
        "The mixture %s scores %s%s."
            .formatted(sum, mean, gain.map(own -> " (against the best, " + own + ")").orElse("")));
  }

  private static List<LeaderboardRow> rows(Ranking ranking) {
    boolean blanks = ranking.rows().hasBlanks() || ranking.heldOut().hasBlanks();
    List<LeaderboardRow> rows = new ArrayList<>();
    for (Ranking.Entry own : ranking.entries()) {
      Standing standing =
          new Standing(
              own.evaluation(), own.lowerBound(), List.of(own.scores()), own.seconds(), blanks);
      rows.add(new LeaderboardRow(own.family(), standing, Map.of()));
    }
    return rows;
  }

  /** What {@code --json} prints. */
  public static Figures figures(Ranking ranking, boolean standardised) {
    List<LeaderboardRow> rows = rows(ranking);
    List<Figures> entries = new ArrayList<>();
    for (LeaderboardRow own : rows) {
      entries.add(
          new Figures()
              .with("family", own.name())
              .with(own.standing().evaluation())
              .withData("reliable", own.standing().isReliable())
              .with("lower_bound", own.standing().lowerBound())
              .with("seconds", own.standing().seconds()));
    }
    Figures all = new Figures().withData("standardised", standardised).with("ranking", entries);
    all.with(
        "differences",
        LeaderboardRow.differences(
            rows,
            (first, second) ->
                new Figures().with("family", first.name()).with("other_family", second.name())));
    if (ranking.mixture().isPresent()) {
      Ranking.Mixture mixture = ranking.mixture().get();
      Figures own =
          all.in("mixture")
              .withData("members", mixture.members().stream().map(Ranking.Entry::family).toList())
              .withData("weights", mixture.weights())
              .with(mixture.scores().evaluation());
      mixture.minus(ranking.best()).ifPresent(own::with);
    }
    return all.withData("skipped", ranking.skipped());
  }

  /** The table for a terminal, with its header first. */
  public static List<List<String>> lines(Ranking ranking, boolean standardised) {
    String figure = standardised ? "standardised_log_density" : "mean_log_density";
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        List.of("rank", "family", figure, "std_error", "rows", "kind", "seconds", "against_best"));
    List<LeaderboardRow> rows = rows(ranking);
    for (LeaderboardRow row : rows) {
      Evaluation own = row.standing().evaluation();
      Optional<Difference> gap =
          row.standing().minus(rows.get(0).standing()).filter(any -> lines.size() > 1);
      lines.add(
          List.of(
              Integer.toString(lines.size()),
              row.name(),
              own.zeroDensityRows() > 0
                  ? "-inf (" + Messages.count(own.zeroDensityRows(), "row") + ")"
                  : TextTable.fixed(own.meanLogDensity(), 3),
              own.stdError().isPresent() ? TextTable.fixed(own.stdError().getAsDouble(), 3) : "-",
              Long.toString(own.rows()),
              row.standing().describeKind(),
              TextTable.fixed(row.standing().seconds(), 1),
              gap.map(LeaderboardRow::figure).orElse("-")));
    }
    return lines;
  }

  public static Report of(String source, Ranking ranking, boolean standardised, Neboa neboa) {
    List<String> paragraphs = new ArrayList<>();
    paragraphs.add(
        "The table has %s. Every family was fitted to the same rows, and scored on the same others."
            .formatted(ranking.rows()));
    paragraphs.addAll(leftOut(ranking));
    mixture(ranking).ifPresent(paragraphs::add);
    TextTable ranked = LeaderboardRow.ranked(rows(ranking), List.of(), standardised);
    Section section = new Section("Ranking", paragraphs, List.of(ranked), List.of());
    for (Ranking.Entry own : ranking.entries()) {
      ModelIllustrations pictures =
          new ModelIllustrations(
              own.family(),
              own.model(),
              ranking.rows(),
              ranking.heldOut(),
              OptionalInt.empty(),
              neboa);
      section = section.and(pictures.draw(own.model().learningCurve(), own.equals(ranking.best())));
    }
    return new Report("Families compared on " + source, "", List.of(section));
  }
}
