package org.neboa.internal.experiment;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.domain.internal.evaluation.Standing;
import org.neboa.internal.report.Figures;
import org.neboa.internal.report.LeaderboardRow;
import org.neboa.internal.report.LineChart;
import org.neboa.internal.report.ModelIllustrations;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Section;
import org.neboa.internal.report.TextTable;

/** The part of a report that is about one data set. */
record DataSection(DataSet data, List<Trial.Result> results) {
  private static final String PUBLISHED = "Published";
  private static final String MEMBERS = "Single orderings";
  private static final String SEEDS = "Over seeds";
  private static final String BACKEND = "Backend";
  private static final String CHOSEN = "Chosen on validation rows";

  /** A model and backend over all its seeds, with the result of the first. */
  private record Line(LeaderboardRow row, Trial.Result first) {}

  /** One for each data set that has any of these results. */
  static List<DataSection> of(List<Trial.Result> all) {
    return Multimaps.index(all, own -> own.trial().data().name()).asMap().values().stream()
        .map(List::copyOf)
        .map(own -> new DataSection(own.get(0).trial().data(), own))
        .toList();
  }

  /** The ranked table, with a line for each model and backend. */
  Section figures() {
    List<String> paragraphs = new ArrayList<>(List.of(String.join(" ", data.method())));
    List<String> resumed =
        results.stream().filter(Trial.Result::resumed).map(DataSection::name).distinct().toList();
    if (!resumed.isEmpty()) {
      String caveat = "These fits were resumed, and their times leave out what came before: ";
      paragraphs.add(caveat + Messages.listed(resumed) + ".");
    }
    List<String> extras = List.of(PUBLISHED, MEMBERS, SEEDS, BACKEND, CHOSEN);
    List<LeaderboardRow> rows = Lists.transform(ranked(), Line::row);
    TextTable ranked = LeaderboardRow.ranked(rows, extras, data.parts().standardised());
    return new Section(data.name(), paragraphs, List.of(ranked), List.of());
  }

  /** Between every two models, for {@code results.json}. */
  List<Figures> differences() {
    String usual = results.get(0).trial().backend();
    return LeaderboardRow.differences(
        Lists.transform(ranked(), Line::row),
        (first, second) ->
            new Figures()
                .with("data", data.name())
                .with("model", first.name())
                .with("backend", first.extras().getOrDefault(BACKEND, usual))
                .with("other_model", second.name())
                .with("other_backend", second.extras().getOrDefault(BACKEND, usual)));
  }

  private static String name(Trial.Result result) {
    return result.trial().plan().name();
  }

  /** Each model's first result, the best model first. */
  List<Trial.Result> shown() {
    Set<String> seen = new HashSet<>();
    return ranked().stream().map(Line::first).filter(result -> seen.add(name(result))).toList();
  }

  Section illustrations(Trial.Result result, boolean isBest, Neboa neboa, Workspace workspace) {
    String name = name(result);
    CachedFits.Fit first = result.choices().get(0).fit();
    CrossValidation.Fold rows = data.firstFold();
    String key = Workspace.key(first.key(), rows.test(), name, data.imageWidth(), isBest);
    Supplier<Section> draw =
        () -> {
          FittedModel model = neboa.load(workspace.file(result.trial().modelFile(0)));
          return new ModelIllustrations(
                  name, model, rows.train(), rows.test(), data.imageWidth(), neboa)
              .draw(isBest);
        };
    Section drawn = workspace.cached(key, Section.class, draw);
    List<Double> byMembers = first.test().byMembers();
    if (byMembers.size() < 2) {
      return drawn;
    }
    double whole = result.outcome().first().scores().evaluation().meanLogDensity();
    double shift = whole - byMembers.get(byMembers.size() - 1);
    LineChart chart = new LineChart("orderings", "mean log-density");
    chart.line("the ensemble", Lists.transform(byMembers, mean -> mean + shift));
    chart.line("each alone", Lists.transform(first.test().members(), mean -> mean + shift));
    String caption = "As orderings are added" + (data.folds() > 1 ? ", in the first fold." : ".");
    Picture picture = Picture.of("Ensembles", name, caption, chart.draw());
    return drawn.and(new Section(name, List.of(), List.of(), List.of(picture)));
  }

  /** The best model is first. */
  private List<Line> ranked() {
    Map<List<String>, List<Trial.Result>> groups =
        Multimaps.asMap(Multimaps.index(results, own -> List.of(name(own), own.trial().backend())));
    List<Line> lines = groups.values().stream().map(this::line).toList();
    return Standing.asLeaderboard(lines, line -> line.row.standing());
  }

  private Line line(List<Trial.Result> seeds) {
    Trial trial = seeds.get(0).trial();
    ModelPlan plan = trial.plan();
    Map<String, String> extras = new HashMap<>();
    String source = plan.source().map(text -> " (" + text + ")").orElse("");
    trial.published().ifPresent(value -> extras.put(PUBLISHED, TextTable.fixed(value, 2) + source));
    List<CrossValidation.Outcome<Trial.Choice>> ensembles =
        seeds.stream().flatMap(seed -> seed.overMembers().stream()).toList();
    if (!ensembles.isEmpty()) {
      extras.put(MEMBERS, LeaderboardRow.figure(Standing.overSeeds(ensembles).evaluation()));
    }
    if (seeds.size() > 1) {
      List<Double> means =
          Lists.transform(seeds, own -> own.outcome().standing().evaluation().meanLogDensity());
      extras.put(SEEDS, String.join(", ", Lists.transform(means, x -> TextTable.fixed(x, 2))));
    }
    if (results.stream().anyMatch(other -> !other.trial().backend().equals(trial.backend()))) {
      extras.put(BACKEND, trial.backend());
    }
    if (plan.grid().size() > 1 || plan.mixes()) {
      extras.put(CHOSEN, Trial.Result.chosen(seeds));
    }
    Standing standing = Standing.overSeeds(Lists.transform(seeds, Trial.Result::outcome));
    return new Line(new LeaderboardRow(plan.name(), standing, extras), seeds.get(0));
  }
}
