package org.neboa.domain.internal.evaluation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Checkpoints;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.mixing.ModelMixture;

/**
 * Fits some families to the same rows, and then their weights to the rows that were held out.
 *
 * @param progressOf where a member's fit reports, given its name
 */
public record MixtureFamily(List<Candidate> members, Function<String, Progress> progressOf)
    implements Family {
  public static final String NAME = ModelMixture.NAME;

  @Override
  public String name() {
    return NAME;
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
    return families().map(Family::withAnyBlanks).reduce(Sets::intersection).orElseThrow();
  }

  @Override
  public int mostLabels() {
    return families().mapToInt(Family::mostLabels).min().orElseThrow();
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return members.get(0).read(rows);
  }

  @Override
  public Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (rows, context) -> fit(Split.of(reads(rows, validated), context, validated), context);
  }

  @Override
  public Model restore(Snapshot snapshot) {
    Map<String, Family> byName = Maps.uniqueIndex(families().distinct().toList(), Family::name);
    return ModelMixture.restore(
        snapshot, member -> requireNonNull(byName.get(member.family())).restore(member));
  }

  private Model fit(Split split, FitContext context) {
    List<Model> models = new ArrayList<>();
    for (Candidate member : members) {
      Progress progress = progressOf.apply(member.name());
      Checkpoints saved = context.checkpoints().within(member.name());
      FitContext own = context.withValidation(split.validation()).withProgress(progress);
      models.add(member.estimator().fit(split.train(), own.withCheckpoints(saved)));
    }
    List<Scores> heldOut =
        models.stream().map(model -> model.score(split.validation(), context.engine())).toList();
    return Mixing.of(heldOut).model(models);
  }

  private Stream<Family> families() {
    return members.stream().map(Candidate::family);
  }
}
