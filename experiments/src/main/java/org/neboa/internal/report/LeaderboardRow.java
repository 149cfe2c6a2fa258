package org.neboa.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.neboa.api.Difference;
import org.neboa.api.Evaluation;
import org.neboa.api.Kind;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.evaluation.Standing;

/**
 * A model's line in a ranked table.
 *
 * @param extras more cells, by their column's heading
 */
public record LeaderboardRow(String name, Standing standing, Map<String, String> extras) {
  /** The table of models that scored the same rows, given the best first. */
  public static TextTable ranked(
      List<LeaderboardRow> models, List<String> extraColumns, boolean standardised) {

    List<String> extras =
        extraColumns.stream()
            .filter(column -> models.stream().anyMatch(own -> own.extras().containsKey(column)))
            .toList();
    String figure = standardised ? "Standardised log-density" : "Log-density";
    List<String> header = new ArrayList<>(List.of("Model", figure, "Kind", "Time"));
    header.addAll(extras);
    if (models.size() > 1) {
      header.add(2, "Against the best");
    }
    List<List<String>> rows = new ArrayList<>();
    for (LeaderboardRow own : models) {
      List<String> row = new ArrayList<>();
      row.add((rows.size() + 1) + ". " + own.name());
      row.add(figure(own.evaluation()));
      if (models.size() > 1) {
        row.add(
            rows.isEmpty()
                ? ""
                : own.standing
                    .minus(models.get(0).standing)
                    .map(LeaderboardRow::figure)
                    .orElse(""));
      }
      row.add(own.standing.describeKind());
      row.add(TextTable.duration(own.standing.seconds()));
      extras.forEach(column -> row.add(own.extras().getOrDefault(column, "")));
      rows.add(row);
    }
    String caption =
        "The mean over %s, in nats, with its standard error. Higher is better. The time is that of fitting and scoring."
            .formatted(Messages.count(models.get(0).evaluation().rows(), "held-out row"));
    if (models.size() > 1) {
      caption +=
          " A difference has its paired standard error, and is noise if it lies within two of"
              + " them.";
    }
    if (models.stream().anyMatch(own -> own.evaluation().kind() != Kind.EXACT)) {
      caption += " An estimate wins over an exact figure only if it is proven to be higher.";
    }
    return new TextTable(caption, header, rows);
  }

  private Evaluation evaluation() {
    return standing.evaluation();
  }

  /** Every pair's difference, with the earlier model of the two first. */
  public static List<Figures> differences(
      List<LeaderboardRow> models, BiFunction<LeaderboardRow, LeaderboardRow, Figures> names) {
    List<Figures> pairs = new ArrayList<>();
    for (int i = 0; i < models.size(); i++) {
      LeaderboardRow first = models.get(i);
      for (LeaderboardRow second : models.subList(i + 1, models.size())) {
        first
            .standing
            .minus(second.standing)
            .ifPresent(gap -> pairs.add(names.apply(first, second).with(gap)));
      }
    }
    return pairs;
  }

  /** Such as {@code -0.03 ± 0.04, noise}. */
  public static String figure(Difference difference) {
    int decimals = difference.stdError() < 0.02 ? 3 : 2;
    return (difference.mean() > 0 ? "+" : "")
        + TextTable.fixed(difference.mean(), decimals)
        + " \u00b1 "
        + TextTable.fixed(difference.stdError(), decimals)
        + (difference.isNoise() ? ", noise" : "");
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
