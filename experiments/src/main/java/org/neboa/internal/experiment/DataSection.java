package org.neboa.internal.experiment;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Evaluation;
import org.neboa.api.Scores;
import org.neboa.api.internal.Messages;
import org.neboa.internal.report.Figures;
import org.neboa.internal.report.LeaderboardRow;
import org.neboa.internal.report.LineChart;
import org.neboa.internal.report.ModelIllustrations;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Section;
import org.neboa.internal.report.TextTable;
import org.neboa.internal.scoring.ComparableScores;
import org.neboa.internal.scoring.Standing;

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
    List<String> resumed =
        outcomes.stream().filter(Trial.Outcome::resumed).map(DataSection::name).distinct().toList();
    if (!resumed.isEmpty()) {
      paragraphs.add(
          "These fits were resumed, and their times leave out what came before: %s."
              .formatted(Messages.listed(resumed)));
    }
    List<LeaderboardRow> rows = groups().stream().map(this::leaderboardRow).toList();
    List<String> extras = List.of(PUBLISHED, MEMBERS, SEEDS, BACKEND, CHOSEN);
    TextTable ranked = LeaderboardRow.ranked(rows, data.rule(), extras, data.standardised());
    return new Section(data.name(), paragraphs, List.of(ranked), List.of());
  }

  /** Between every two models, for {@code results.json}. */
  List<Figures> differences() {
    String usual = outcomes.get(0).trial().backend();
    return LeaderboardRow.differences(
        groups().stream().map(this::leaderboardRow).toList(),
        (first, second) ->
            new Figures()
                .with("data", data.name())
                .with("model", first.name())
                .with("backend", first.extras().getOrDefault(BACKEND, usual))
                .with("other_model", second.name())
                .with("other_backend", second.extras().getOrDefault(BACKEND, usual)));
  }

  private static String name(Trial.Outcome outcome) {
    return outcome.trial().plan().name();
  }

  /** Each model's first outcome, the best model first. */
  List<Trial.Outcome> shown() {
    Set<String> seen = new HashSet<>();
    return groups().stream()
        .map(group -> group.get(0))
        .filter(outcome -> seen.add(name(outcome)))
        .toList();
  }

  Section illustrations(Trial.Outcome outcome, boolean isBest, Neboa neboa, Workspace workspace) {
    String name = name(outcome);
    Trial.PartResult first = outcome.parts().get(0);
    DataSet.Part rows = data.parts().get(0);
    String key =
        Workspace.key(
            first.fit().key(), DataSet.identity(rows.test()), name, data.imageWidth(), isBest);
    Supplier<Section> draw =
        () -> {
          FittedModel model = neboa.load(workspace.file(first.modelFile()));
          return new ModelIllustrations(
                  name, model, rows.train(), rows.test(), data.imageWidth(), neboa)
              .draw(Optional.ofNullable(first.fit().log().curve()), isBest);
        };
    Section drawn = workspace.cached(key, Section.class, draw);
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
    String caption =
        "As orderings are added" + (data.parts().size() > 1 ? ", in the first fold." : ".");
    Picture picture = Picture.of("Ensembles", name, caption, chart.draw());
    return drawn.and(new Section(name, List.of(), List.of(), List.of(picture)));
  }

  /** The outcomes of each model and backend, one for each seed. The best model is first. */
  private List<List<Trial.Outcome>> groups() {
    Map<List<String>, List<Trial.Outcome>> groups = new LinkedHashMap<>();
    for (Trial.Outcome outcome : outcomes) {
      List<String> key = List.of(name(outcome), outcome.trial().backend());
      groups.computeIfAbsent(key, absent -> new ArrayList<>()).add(outcome);
    }
    return data.rule()
        .asLeaderboard(List.copyOf(groups.values()), group -> leaderboardRow(group).standing());
  }

  private LeaderboardRow leaderboardRow(List<Trial.Outcome> seeds) {
    Trial trial = seeds.get(0).trial();
    ModelPlan plan = trial.plan();
    Map<String, String> extras = new HashMap<>();
    String source = plan.source().map(text -> " (" + text + ")").orElse("");
    trial.published().ifPresent(value -> extras.put(PUBLISHED, TextTable.fixed(value, 2) + source));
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
    if (plan.grid().size() > 1 || plan.mixes()) {
      extras.put(CHOSEN, Trial.Outcome.chosen(seeds));
    }
    return new LeaderboardRow(
        plan.name(),
        Standing.of(
            overSeeds(seeds, Trial.PartResult::scores),
            seeds.stream()
                .flatMap(seed -> seed.parts().stream())
                .map(part -> part.fit().model().model())
                .toList()),
        seeds.stream()
            .map(
                seed ->
                    ComparableScores.joined(
                        seed.parts().stream().map(Trial.PartResult::scores).toList()))
            .toList(),
        seeds.stream().mapToDouble(Trial.Outcome::seconds).average().orElseThrow(),
        extras);
  }

  /** Over several seeds, each row's score is its mean under them. */
  private Evaluation overSeeds(
      List<Trial.Outcome> seeds, Function<Trial.PartResult, Scores> scores) {
    List<Scores> parts = new ArrayList<>();
    for (int i = 0; i < data.parts().size(); i++) {
      int part = i;
      List<Scores> each = seeds.stream().map(seed -> scores.apply(seed.parts().get(part))).toList();
      parts.add(ComparableScores.meanOfEachRow(each));
    }
    return ComparableScores.pooled(parts);
  }
}
