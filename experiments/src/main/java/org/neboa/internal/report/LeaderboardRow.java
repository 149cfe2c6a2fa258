package org.neboa.internal.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.neboa.api.Evaluation;
import org.neboa.api.Kind;
import org.neboa.api.internal.Messages;
import org.neboa.internal.scoring.RankingRule;

/**
 * A model's line in a ranked table.
 *
 * @param extras more cells, by their column's heading
 */
public record LeaderboardRow(
    String name, Evaluation evaluation, double seconds, Map<String, String> extras) {
  /** Ranks models that scored the same rows. */
  public static TextTable ranked(
      List<LeaderboardRow> models,
      RankingRule rule,
      List<String> extraColumns,
      boolean standardised) {
    List<String> extras =
        extraColumns.stream()
            .filter(column -> models.stream().anyMatch(own -> own.extras().containsKey(column)))
            .toList();
    String figure = standardised ? "Standardised log-density" : "Log-density";
    List<String> header = new ArrayList<>(List.of("Model", figure, "Kind", "Time"));
    header.addAll(extras);
    List<List<String>> rows = new ArrayList<>();
    for (LeaderboardRow own :
        models.stream().sorted(Comparator.comparing(LeaderboardRow::evaluation, rule)).toList()) {
      List<String> row = new ArrayList<>();
      row.add((rows.size() + 1) + ". " + own.name());
      row.add(figure(own.evaluation()));
      row.add(rule.describe(own.evaluation()));
      row.add(TextTable.duration(own.seconds()));
      extras.forEach(column -> row.add(own.extras().getOrDefault(column, "")));
      rows.add(row);
    }
    String caption =
        "The mean over %s, in nats, with its standard error. Higher is better. The time is that of fitting and scoring."
            .formatted(Messages.count(models.get(0).evaluation().rows(), "held-out row"));
    if (models.stream().anyMatch(own -> own.evaluation().kind() != Kind.EXACT)) {
      caption +=
          " An estimate ranks by the low end of its interval, and an unreliable figure last.";
    }
    return new TextTable(caption, header, rows);
  }

  /** A mean with its standard error. */
  public static String figure(Evaluation evaluation) {
    if (evaluation.zeroDensityRows() > 0) {
      return "-inf (" + Messages.count(evaluation.zeroDensityRows(), "impossible row") + ")";
    }
    int decimals = evaluation.stdError().orElse(0) < 0.02 ? 3 : 2;
    return TextTable.fixed(evaluation.meanLogDensity(), decimals)
        + evaluation.stdError().stream()
            .mapToObj(error -> " \u00b1 " + TextTable.fixed(error, decimals))
            .collect(Collectors.joining());
  }
}
