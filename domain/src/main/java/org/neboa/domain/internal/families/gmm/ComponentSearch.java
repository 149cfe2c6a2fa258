package org.neboa.domain.internal.families.gmm;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.function.Function;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.MathArrays;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.Split;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.training.EmLoop;

/** Tries more and more components, with one start each, until several in a row are no better. */
record ComponentSearch(
    Gmm family, Settings settings, FitContext context, Function<Table, WeightedRows> weighted) {
  enum Criterion {
    BIC,
    VALIDATION
  }

  static final Setting<Criterion> CRITERION =
      Setting.choice(
          "criterion",
          List.of(Criterion.values()),
          "what chooses the components; auto is validation if there are such rows, else bic");

  private static final int MOST = 100;
  private static final int PATIENCE = 3;
  private static final double HOLDOUT = 0.2;

  int best(Table table) {
    boolean byBic =
        settings.isAuto(CRITERION)
            ? context.validation().isEmpty()
            : settings.get(CRITERION) == Criterion.BIC;
    Split split = byBic ? new Split(table, table) : Split.of(table, context, HOLDOUT);
    WeightedRows train = weighted.apply(split.train());
    WeightedRows judged = weighted.apply(split.validation());
    Scales scales = train.scales();
    int n = train.rows().rows();
    int D = train.rows().width();
    Covariance.Form form = settings.get(Covariance.FORM);
    // With fewer rows than this, a component fits them exactly and its likelihood means nothing.
    int leastRows = form == Covariance.Form.FULL ? D + 2 : 3;
    double perComponent =
        1 + D + (form == Covariance.Form.FULL ? D * (D + 1.0) / 2 : form.shape(1, D).size());
    int best = 1;
    double[] bestTerms = new double[0];
    try (Progress.Task task = context.progress().begin("Components", MOST)) {
      for (int K = 1, misses = 0;
          K <= Math.min(MOST, n / leastRows)
              && misses < PATIENCE
              && !context.progress().wantsToStop();
          K += Math.max(1, K / 3)) {
        Settings once = settings.with(Gmm.COMPONENTS.name(), K).with(EmLoop.RESTARTS.name(), 1);
        FitContext own = context.withCheckpoints(context.checkpoints().within("components-" + K));
        Model model = family.fitWith(once, train, scales, train, own.withProgress(Progress.SILENT));
        boolean supported =
            Doubles.min(model.snapshot().arrays().get("weights").toDoubles()) * n > leastRows - 0.5;
        double[] terms = judged.terms(model, context.engine());
        double cost = (K - best) * perComponent * Math.log(n) / (2.0 * n);
        boolean better = K == 1 || (supported && gains(terms, bestTerms, byBic, cost));
        best = better ? K : best;
        bestTerms = better ? terms : bestTerms;
        misses = better ? 0 : misses + 1;
        task.advance(Math.max(1, K / 3));
      }
    }
    String by = byBic ? "BIC" : "validation";
    context.progress().note("Chose %s by %s.".formatted(Messages.count(best, "component"), by));
    return best;
  }

  /** Whether the mean gain passes BIC's cost or, on validation rows, two standard errors. */
  private static boolean gains(double[] terms, double[] before, boolean byBic, double cost) {
    double[] gains = MathArrays.ebeSubtract(terms, before);
    return StatUtils.mean(gains)
        > (byBic ? cost : 2 * Math.sqrt(StatUtils.variance(gains) / gains.length));
  }
}
