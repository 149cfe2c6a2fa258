package org.neboa.internal.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.neboa.Neboa;
import org.neboa.Ranking;
import org.neboa.api.internal.Messages;
import org.neboa.internal.scoring.RankingRule;

/** The report of {@code compare}. */
public final class ComparisonReport {
  private ComparisonReport() {}

  /** A sentence for each reason why families were not ranked. */
  public static List<String> leftOut(Ranking ranking) {
    return ranking.skipped().entrySet().stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getValue,
                LinkedHashMap::new,
                Collectors.mapping(Map.Entry::getKey, Collectors.toList())))
        .entrySet()
        .stream()
        .map(why -> "Left out " + Messages.listed(why.getValue()) + ": " + why.getKey() + ".")
        .toList();
  }

  public static RankingRule rule(Ranking ranking) {
    return new RankingRule(ranking.rows().hasBlanks() || ranking.heldOut().hasBlanks());
  }

  public static Report of(String source, Ranking ranking, boolean standardised, Neboa neboa) {
    List<String> paragraphs =
        new ArrayList<>(
            List.of(
                "The table has "
                    + ranking.rows()
                    + ". Every family was fitted to the same rows, and scored on the same others."));
    paragraphs.addAll(leftOut(ranking));
    List<LeaderboardRow> models =
        ranking.entries().stream()
            .map(
                entry ->
                    new LeaderboardRow(
                        entry.family(), entry.evaluation(), entry.seconds(), Map.of()))
            .toList();
    Section section =
        new Section(
            "Ranking",
            paragraphs,
            List.of(LeaderboardRow.ranked(models, rule(ranking), List.of(), standardised)),
            List.of());
    for (Ranking.Entry entry : ranking.entries()) {
      section =
          section.and(
              new ModelIllustrations(
                      entry.family(),
                      entry.model(),
                      ranking.rows(),
                      ranking.heldOut(),
                      OptionalInt.empty(),
                      neboa)
                  .draw(entry.model().learningCurve(), entry.equals(ranking.best())));
    }
    return new Report("Families compared on " + source, "", List.of(section));
  }
}
