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
import org.neboa.api.internal.Messages;
import org.neboa.internal.scoring.RankingRule;
import org.neboa.internal.scoring.Standing;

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

  public static List<LeaderboardRow> rows(Ranking ranking) {
    return ranking.entries().stream()
        .map(
            own ->
                new LeaderboardRow(
                    own.family(),
                    standing(own),
                    List.of(own.scores().orElseThrow()),
                    own.seconds(),
                    Map.of()))
        .toList();
  }

  public static Standing standing(Ranking.Entry entry) {
    return new Standing(entry.evaluation(), entry.lowerBound());
  }

  public static RankingRule rule(Ranking ranking) {
    return new RankingRule(ranking.rows().hasBlanks() || ranking.heldOut().hasBlanks());
  }

  public static Report of(String source, Ranking ranking, boolean standardised, Neboa neboa) {
    List<String> paragraphs = new ArrayList<>();
    paragraphs.add(
        "The table has %s. Every family was fitted to the same rows, and scored on the same others."
            .formatted(ranking.rows()));
    paragraphs.addAll(leftOut(ranking));
    mixture(ranking).ifPresent(paragraphs::add);
    TextTable ranked = LeaderboardRow.ranked(rows(ranking), rule(ranking), List.of(), standardised);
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
