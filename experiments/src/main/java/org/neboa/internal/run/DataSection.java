package org.neboa.internal.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.Neboa;
import org.neboa.api.Evaluation;
import org.neboa.api.Scores;
import org.neboa.api.internal.Messages;
import org.neboa.internal.charts.LineChart;
import org.neboa.internal.report.LeaderboardRow;
import org.neboa.internal.report.ModelIllustrations;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Section;
import org.neboa.internal.report.TextTable;
import org.neboa.internal.run.plan.DataSet;
import org.neboa.internal.run.plan.ModelPlan;
import org.neboa.internal.scoring.ComparableScores;

/** The part of a report that is about one data set. */
record DataSection(DataSet data, List<Trial.Outcome> outcomes) {
  private static final String PUBLISHED = "Published";
  private static final String MEMBERS = "Single orderings";
  private static final String SEEDS = "Over seeds";
  private static final String BACKEND = "Backend";
  private static final String CHOSEN = "Chosen on validation rows";

  /** The ranked table, with a line for each model and backend. */
  Section figures() {
    List<String> paragraphs = new ArrayList<>(List.of(String.join(" ", data.method())));
    if (outcomes.stream().anyMatch(Trial.Outcome::resumed)) {
      paragraphs.add(
          "These fits were resumed, and their times leave out what came before: "
              + Messages.listed(
                  outcomes.stream()
                      .filter(Trial.Outcome::resumed)
                      .map(outcome -> outcome.trial().plan().name())
                      .distinct()
                      .toList())
              + ".");
    }
    return new Section(
        data.name(),
        paragraphs,
        List.of(
            LeaderboardRow.ranked(
                groups().stream().map(this::leaderboardRow).toList(),
                data.rule(),
                List.of(PUBLISHED, MEMBERS, SEEDS, BACKEND, CHOSEN),
                data.standardised())),
        List.of());
  }

  /** Each model's first outcome, the best model first. */
  List<Trial.Outcome> shown() {
    Set<String> seen = new HashSet<>();
    return groups().stream()
        .sorted(Comparator.comparing(group -> leaderboardRow(group).evaluation(), data.rule()))
        .map(group -> group.get(0))
        .filter(outcome -> seen.add(outcome.trial().plan().name()))
        .toList();
  }

  Section exhibits(Trial.Outcome outcome, boolean isBest, Neboa neboa, Workspace workspace) {
    String name = outcome.trial().plan().name();
    Trial.PartResult first = outcome.parts().get(0);
    DataSet.Part rows = data.parts().get(0);
    Section drawn =
        workspace.once(
            Workspace.key(
                first.fit().key(), DataSet.identity(rows.test()), name, data.imageWidth(), isBest),
            Section.class,
            () ->
                new ModelIllustrations(
                        name,
                        neboa.load(workspace.file(first.modelFile())),
                        rows.train(),
                        rows.test(),
                        data.imageWidth(),
                        neboa)
                    .draw(Optional.ofNullable(first.fit().log().curve()), isBest));
    List<Double> byMembers = first.test().byMembers();
    if (byMembers.size() < 2) {
      return drawn;
    }
    double shift =
        first.scores().evaluation().meanLogDensity() - byMembers.get(byMembers.size() - 1);
    LineChart chart =
        new LineChart("orderings", "mean log-density")
            .line("the ensemble", byMembers.stream().map(mean -> mean + shift).toList())
            .line("each alone", first.test().members().stream().map(mean -> mean + shift).toList());
    return drawn.and(
        new Section(
            name,
            List.of(),
            List.of(),
            List.of(
                Picture.of(
                    "Ensembles",
                    name,
                    "As orderings are added"
                        + (data.parts().size() > 1 ? ", in the first fold." : "."),
                    chart.draw()))));
  }

  /** The outcomes of each model and backend, one for each seed. */
  private List<List<Trial.Outcome>> groups() {
    return List.copyOf(
        outcomes.stream()
            .collect(
                Collectors.groupingBy(
                    outcome -> List.of(outcome.trial().plan().name(), outcome.trial().backend()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values());
  }

  private LeaderboardRow leaderboardRow(List<Trial.Outcome> seeds) {
    Trial trial = seeds.get(0).trial();
    ModelPlan plan = trial.plan();
    Map<String, String> extras = new HashMap<>();
    Optional.ofNullable(plan.published().get(data.name()))
        .ifPresent(
            figure ->
                extras.put(
                    PUBLISHED,
                    TextTable.fixed(figure, 2)
                        + plan.source().map(source -> " (" + source + ")").orElse("")));
    List<Trial.Outcome> ensembles =
        seeds.stream().filter(outcome -> outcome.overMembers().isPresent()).toList();
    if (!ensembles.isEmpty()) {
      extras.put(
          MEMBERS,
          LeaderboardRow.figure(overSeeds(ensembles, part -> part.overMembers().orElseThrow())));
    }
    if (seeds.size() > 1) {
      extras.put(
          SEEDS,
          seeds.stream()
              .map(outcome -> TextTable.fixed(outcome.evaluation().meanLogDensity(), 2))
              .collect(Collectors.joining(", ")));
    }
    if (outcomes.stream().anyMatch(other -> !other.trial().backend().equals(trial.backend()))) {
      extras.put(BACKEND, trial.backend());
    }
    if (plan.grid().size() > 1) {
      extras.put(
          CHOSEN,
          seeds.stream()
              .flatMap(outcome -> outcome.parts().stream())
              .map(part -> part.chosen().toString())
              .distinct()
              .collect(Collectors.joining("; ")));
    }
    return new LeaderboardRow(
        plan.name(),
        overSeeds(seeds, Trial.PartResult::scores),
        seeds.stream().mapToDouble(Trial.Outcome::seconds).average().orElseThrow(),
        extras);
  }

  /** Over several seeds, each row's score is its mean under them. */
  private Evaluation overSeeds(
      List<Trial.Outcome> seeds, Function<Trial.PartResult, Scores> scores) {
    return ComparableScores.pooled(
        IntStream.range(0, data.parts().size())
            .mapToObj(
                part ->
                    ComparableScores.meanOfEachRow(
                        seeds.stream().map(seed -> scores.apply(seed.parts().get(part))).toList()))
            .toList());
  }
}
