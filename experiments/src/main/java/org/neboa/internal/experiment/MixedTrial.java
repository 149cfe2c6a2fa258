package org.neboa.internal.experiment;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.Ensemble;
import org.neboa.api.Model;
import org.neboa.api.NeboaException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.Operations;
import org.neboa.internal.report.TextTable;

/** A trial that fits nothing but weights: it mixes the exact models of the trials before it. */
record MixedTrial(Trial trial, Neboa neboa, Workspace workspace) {
  Trial.Outcome run(List<Trial.Outcome> earlier) {
    List<Trial.Outcome> members = members(earlier);
    List<Trial.PartResult> parts = new ArrayList<>();
    for (DataSet.Part part : trial.data().parts()) {
      List<Trial.PartResult> own =
          members.stream().map(member -> member.parts().get(parts.size())).toList();
      CachedFits fits = new CachedFits(trial.plan().family(), neboa, workspace);
      Table validation = part.validation().orElseThrow();
      double[] weights =
          Operations.mixtureWeights(
              own.stream()
                  .map(each -> fits.score(reopened(each.fit()), validation).scores())
                  .toList());
      Model mixture =
          Operations.mixture(
              own.stream().map(each -> each.fit().model().model()).toList(), weights);
      CachedFits.Fit fit =
          new CachedFits.Fit(
              Workspace.key(own.stream().map(each -> each.fit().key()).toList()),
              neboa.restore(mixture.snapshot()),
              new CachedFits.Log(
                  own.stream().mapToDouble(each -> each.fit().log().seconds()).sum(), false, null));
      CachedFits.Scored test =
          CachedFits.Scored.of(
              new Ensemble.Breakdown(
                  Operations.mixtureScores(
                      own.stream().map(each -> each.test().scores()).toList(), weights),
                  List.of()),
              own.stream().mapToDouble(each -> each.test().seconds()).sum());
      parts.add(
          trial.result(parts.size(), shares(members, weights), List.of(), fit, test, workspace));
    }
    return new Trial.Outcome(trial, parts);
  }

  /** The engine that made a fit has been closed. */
  private CachedFits.Fit reopened(CachedFits.Fit fit) {
    return new CachedFits.Fit(fit.key(), neboa.restore(fit.model().model().snapshot()), fit.log());
  }

  private List<Trial.Outcome> members(List<Trial.Outcome> earlier) {
    Function<Trial.Outcome, Model> model = outcome -> outcome.parts().get(0).fit().model().model();
    List<Trial.Outcome> sound =
        earlier.stream()
            .filter(other -> other.trial().data().name().equals(trial.data().name()))
            .filter(other -> other.trial().backend().equals(trial.backend()))
            .filter(
                other -> trial.data().rule().canMix(model.apply(other), other.evaluation().kind()))
            .toList();
    if (sound.isEmpty()) {
      throw new NeboaException("no model before it has exact figures, so there is nothing to mix");
    }
    List<Column> columns = model.apply(sound.get(0)).schema().columns();
    return sound.stream()
        .filter(other -> model.apply(other).schema().columns().equals(columns))
        .toList();
  }

  /** Each model's weight, over all its seeds, as the report shows what validation chose. */
  private static Settings shares(List<Trial.Outcome> members, double[] weights) {
    Map<String, Double> shares = new LinkedHashMap<>();
    for (int k = 0; k < weights.length; k++) {
      shares.merge(members.get(k).trial().plan().name(), weights[k], Double::sum);
    }
    return Settings.of(Maps.transformValues(shares, share -> TextTable.fixed(share, 2)));
  }
}
