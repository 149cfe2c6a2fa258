package org.neboa.internal.experiment;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.neboa.FittedModel;
import org.neboa.api.Ensemble;
import org.neboa.api.NeboaException;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.internal.evaluation.CrossValidation.Fold;
import org.neboa.domain.internal.evaluation.Mixing;
import org.neboa.internal.report.TextTable;

/** A trial that fits nothing but weights: it mixes the exact models of the trials before it. */
record MixedTrial(List<Trial.Result> members, CachedFits fits) {
  static MixedTrial of(Trial trial, List<Trial.Result> earlier, CachedFits fits) {
    List<Trial.Result> alike =
        earlier.stream()
            .filter(other -> other.trial().data().name().equals(trial.data().name()))
            .filter(other -> other.trial().backend().equals(trial.backend()))
            .toList();
    List<Trial.Result> members = Mixing.eligible(alike, Trial.Result::outcome);
    if (members.isEmpty()) {
      throw new NeboaException("no model before it has exact figures, so there is nothing to mix");
    }
    return new MixedTrial(members, fits);
  }

  Trial.Choice mix(Fold fold) {
    List<CachedFits.Fit> own =
        members.stream().map(member -> member.choices().get(fold.index()).fit()).toList();
    Mixing mixing =
        Mixing.of(members.stream().map(member -> validationScores(member, fold)).toList());
    Scores test = mixing.scores(Lists.transform(own, each -> each.test().scores()));
    CachedFits.Fit fit =
        new CachedFits.Fit(
            Workspace.key(Lists.transform(own, CachedFits.Fit::key)),
            fits.neboa()
                .restore(
                    mixing.model(Lists.transform(own, each -> each.model().model())).snapshot()),
            new CachedFits.Log(
                own.stream().mapToDouble(each -> each.log().seconds()).sum(), false, null),
            CachedFits.Scored.of(
                new Ensemble.Breakdown(test, List.of()),
                own.stream().mapToDouble(each -> each.test().seconds()).sum()));
    return new Trial.Choice(shares(mixing.weights()), List.of(), fit);
  }

  /** The engine that made a fit has been closed, so its model is loaded again. */
  private Scores validationScores(Trial.Result member, Fold fold) {
    FittedModel model =
        fits.neboa().load(fits.workspace().file(member.trial().modelFile(fold.index())));
    Table rows = fold.validation().orElseThrow();
    return fits.score(
            model, rows, CachedFits.keys(member.choices().get(fold.index()).fit().key(), rows))
        .scores();
  }

  /** Each model's weight, over all its seeds, as the report shows what validation chose. */
  private Settings shares(List<Double> weights) {
    Map<String, Double> shares = new LinkedHashMap<>();
    for (int k = 0; k < weights.size(); k++) {
      shares.merge(members.get(k).trial().plan().name(), weights.get(k), Double::sum);
    }
    return Settings.of(Maps.transformValues(shares, share -> TextTable.fixed(share, 2)));
  }
}
