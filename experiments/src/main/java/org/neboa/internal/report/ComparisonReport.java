package org.neboa.internal.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.neboa.Neboa;
import org.neboa.Ranking;
import org.neboa.api.internal.Messages;
import org.neboa.internal.scoring.RankingRule;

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

  public static RankingRule rule(Ranking ranking) {
    return new RankingRule(ranking.rows().hasBlanks() || ranking.heldOut().hasBlanks());
  }

  public static Report of(String source, Ranking ranking, boolean standardised, Neboa neboa) {
    List<String> paragraphs = new ArrayList<>();
    paragraphs.add(
        "The table has %s. Every family was fitted to the same rows, and scored on the same others."
            .formatted(ranking.rows()));
    paragraphs.addAll(leftOut(ranking));
    List<LeaderboardRow> rows =
        ranking.entries().stream()
            .map(own -> new LeaderboardRow(own.family(), own.evaluation(), own.seconds(), Map.of()))
            .toList();
    TextTable ranked = LeaderboardRow.ranked(rows, rule(ranking), List.of(), standardised);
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
