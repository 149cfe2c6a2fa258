package org.neboa.internal.fitting;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.domain.Operations;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.internal.config.Families;

/** Fits some families to the same rows, and then their weights to the rows that were held out. */
public record MixtureFamily(List<Member> members) implements Family {
  /** A family with its settings. */
  public record Member(Family family, Settings settings) {}

  @Override
  public String name() {
    return Operations.MIXTURE;
  }

  @Override
  public String summary() {
    return "A mixture of models of other families";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(TrainingSettings.HOLDOUT);
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Stream.of(BlanksException.Task.values())
        .filter(task -> families().allMatch(family -> family.withAnyBlanks().contains(task)))
        .collect(Collectors.toSet());
  }

  @Override
  public int mostLabels() {
    return families().mapToInt(Family::mostLabels).min().orElseThrow();
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return members.get(0).family().reads(rows, members.get(0).settings());
  }

  @Override
  public Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (rows, context) -> fit(Split.of(reads(rows, validated), context, validated), context);
  }

  @Override
  public Model restore(Snapshot snapshot) {
    Families own = new Families(families().toList());
    return Operations.restore(snapshot, member -> own.named(member.family()).restore(member));
  }

  private Model fit(Split split, FitContext context) {
    List<Model> models = new ArrayList<>();
    for (Member member : members) {
      String name = member.family().name();
      FitContext own =
          context
              .withValidation(split.validation())
              .withProgress(new QuietProgress(context.progress(), name))
              .withCheckpoints(context.checkpoints().within(name));
      models.add(member.family().estimator(member.settings()).fit(split.train(), own));
    }
    List<Scores> heldOut =
        models.stream().map(model -> model.score(split.validation(), context.engine())).toList();
    return Operations.mixture(models, Operations.mixtureWeights(heldOut));
  }

  private Stream<Family> families() {
    return members.stream().map(Member::family);
  }
}
