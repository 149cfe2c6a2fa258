package org.neboa.internal.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.neboa.api.Difference;
import org.neboa.api.Evaluation;
import org.neboa.api.Kind;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.evaluation.Standing;

/** A model's line in a ranked table, with extra cells by their column's heading. */
public record LeaderboardRow(String name, Standing standing, Map<String, String> extras) {
  /** The table of models that scored the same rows, given the best first. */
  public static TextTable ranked(
      List<LeaderboardRow> models, List<String> extraColumns, boolean standardised) {
    Map<String, Function<LeaderboardRow, String>> columns = new LinkedHashMap<>();
    columns.put("Model", own -> (models.indexOf(own) + 1) + ". " + own.name);
    columns.put(
        standardised ? "Standardised log-density" : "Log-density", own -> figure(own.evaluation()));
    if (models.size() > 1) {
      columns.put("Against the best", own -> own.against(models.get(0)).orElse(""));
    }
    columns.put("Kind", own -> own.standing.describeKind());
    columns.put("Time", own -> TextTable.duration(own.standing.seconds()));
    for (String heading : extraColumns) {
      if (models.stream().anyMatch(own -> own.extras.containsKey(heading))) {
        columns.put(heading, own -> own.extras.getOrDefault(heading, ""));
      }
    }
    String caption =
        "The mean over %s, in nats, with its standard error. Higher is better. The time is that of fitting and scoring."
            .formatted(Messages.count(models.get(0).evaluation().rows(), "held-out row"));
    if (models.size() > 1) {
      caption +=
          " A difference has its paired standard error, and is noise if it lies within two of them.";
    }
    if (models.stream().anyMatch(own -> own.evaluation().kind() != Kind.EXACT)) {
      caption += " An estimate wins over an exact figure only if it is proven to be higher.";
    }
    Function<LeaderboardRow, List<String>> row =
        own -> columns.values().stream().map(cell -> cell.apply(own)).toList();
    return new TextTable(caption, List.copyOf(columns.keySet()), models.stream().map(row).toList());
  }

  Evaluation evaluation() {
    return standing.evaluation();
  }

  /** Empty for the best itself, and where the two cannot be paired. */
  Optional<String> against(LeaderboardRow best) {
    return standing.minus(best.standing).filter(any -> !equals(best)).map(LeaderboardRow::figure);
  }

  /** Every pair's difference, with the earlier model of the two first. */
  public static List<Figures> differences(
      List<LeaderboardRow> models, BiFunction<LeaderboardRow, LeaderboardRow, Figures> names) {
    List<Figures> pairs = new ArrayList<>();
    for (int i = 0; i < models.size(); i++) {
      LeaderboardRow first = models.get(i);
      for (LeaderboardRow second : models.subList(i + 1, models.size())) {
        Optional<Difference> gap = first.standing.minus(second.standing);
        gap.ifPresent(known -> pairs.add(names.apply(first, second).with(known)));
      }
    }
    return pairs;
  }

  /** Such as {@code -0.03 ± 0.04, noise}. */
  public static String figure(Difference difference) {
    String figure = withError(difference.mean(), difference.stdError());
    return (difference.mean() > 0 ? "+" : "") + figure + (difference.isNoise() ? ", noise" : "");
  }

  /** A mean with its standard error. */
  public static String figure(Evaluation evaluation) {
    if (evaluation.zeroDensityRows() > 0) {
      return "-inf (" + Messages.count(evaluation.zeroDensityRows(), "impossible row") + ")";
    }
    double mean = evaluation.meanLogDensity();
    OptionalDouble error = evaluation.stdError();
    return error.isPresent() ? withError(mean, error.getAsDouble()) : TextTable.fixed(mean, 3);
  }

  private static String withError(double mean, double error) {
    int decimals = error < 0.02 ? 3 : 2;
    return TextTable.fixed(mean, decimals) + " \u00b1 " + TextTable.fixed(error, decimals);
  }
}
