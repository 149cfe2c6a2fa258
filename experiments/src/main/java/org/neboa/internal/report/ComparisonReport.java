package org.neboa.internal.report;

import static org.neboa.internal.report.TextTable.fixed;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.neboa.Neboa;
import org.neboa.Ranking;
import org.neboa.api.Evaluation;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.evaluation.Standing;

/** The report of {@code compare}. */
public record ComparisonReport(Ranking ranking, boolean standardised) {
  /** A sentence for each reason why families were not ranked. */
  public List<String> leftOut() {
    Multimap<String, String> byReason = LinkedHashMultimap.create();
    ranking.skipped().forEach((name, why) -> byReason.put(why, name));
    return byReason.asMap().entrySet().stream()
        .map(why -> "Left out " + Messages.listed(why.getValue()) + ": " + why.getKey() + ".")
        .toList();
  }

  public Optional<String> mixture() {
    return ranking.mixture().map(this::describe);
  }

  private String describe(Ranking.Mixture mixture) {
    StringJoiner sum = new StringJoiner(" + ");
    for (int k = 0; k < mixture.members().size(); k++) {
      sum.add(fixed(mixture.weights().get(k), 2) + " " + mixture.members().get(k).family());
    }
    String mean = fixed(mixture.scores().evaluation().meanLogDensity(), 3);
    Optional<String> gain = mixture.minus(ranking.best()).map(LeaderboardRow::figure);
    String ending = gain.map(own -> " (against the best, " + own + ").").orElse(".");
    return "The mixture " + sum + " scores " + mean + ending;
  }

  /** What {@code --json} prints. */
  public Figures figures() {
    List<LeaderboardRow> rows = rows();
    BiFunction<LeaderboardRow, LeaderboardRow, Figures> names =
        (a, b) -> new Figures().with("family", a.name()).with("other_family", b.name());
    Figures all = new Figures().with("standardised", standardised);
    all.with("ranking", Lists.transform(rows, ComparisonReport::figures));
    all.with("differences", LeaderboardRow.differences(rows, names));
    if (ranking.mixture().isPresent()) {
      Ranking.Mixture mixture = ranking.mixture().get();
      Figures own = all.in("mixture");
      own.with("members", Lists.transform(mixture.members(), Ranking.Entry::family));
      own.with("weights", mixture.weights()).with(mixture.scores().evaluation());
      mixture.minus(ranking.best()).ifPresent(own::with);
    }
    return all.with("skipped", ranking.skipped());
  }

  private static Figures figures(LeaderboardRow row) {
    Standing standing = row.standing();
    Figures all = new Figures().with("family", row.name()).with(row.evaluation());
    all.with("reliable", standing.isReliable()).with("lower_bound", standing.lowerBound());
    return all.with("seconds", standing.seconds());
  }

  /** The table for a terminal, with its header first. */
  public List<List<String>> lines() {
    String figure = standardised ? "standardised_log_density" : "mean_log_density";
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        List.of("rank", "family", figure, "std_error", "rows", "kind", "seconds", "against_best"));
    List<LeaderboardRow> rows = rows();
    for (LeaderboardRow row : rows) {
      Evaluation own = row.evaluation();
      String impossible = "-inf (" + Messages.count(own.zeroDensityRows(), "row") + ")";
      String mean = own.zeroDensityRows() > 0 ? impossible : fixed(own.meanLogDensity(), 3);
      String error = own.stdError().isPresent() ? fixed(own.stdError().getAsDouble(), 3) : "-";
      String kind = row.standing().describeKind();
      String seconds = fixed(row.standing().seconds(), 1);
      String against = row.against(rows.get(0)).orElse("-");
      String rank = Integer.toString(lines.size());
      lines.add(
          List.of(
              rank, row.name(), mean, error, Long.toString(own.rows()), kind, seconds, against));
    }
    return lines;
  }

  public Report page(String source, Neboa neboa) {
    Table train = ranking.rows();
    String method = "Every family was fitted to the same rows, and scored on the same others.";
    List<String> paragraphs = new ArrayList<>(List.of("The table has " + train + ". " + method));
    paragraphs.addAll(leftOut());
    mixture().ifPresent(paragraphs::add);
    TextTable ranked = LeaderboardRow.ranked(rows(), List.of(), standardised);
    Section section = new Section("Ranking", paragraphs, List.of(ranked), List.of());
    for (Ranking.Entry own : ranking.entries()) {
      ModelIllustrations pictures =
          new ModelIllustrations(
              own.family(), own.model(), train, ranking.heldOut(), OptionalInt.empty(), neboa);
      section = section.and(pictures.draw(own.equals(ranking.best())));
    }
    return new Report("Families compared on " + source, "", List.of(section));
  }

  private List<LeaderboardRow> rows() {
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
}
