package org.neboa.domain.internal.monitoring;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Explainer;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Sequential;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.evaluation.HeldOutRows;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.domain.internal.math.Vectors;

/** Measures a new model's {@link Baseline}. */
public final class BaselineFit {
  /** Surprises cost a score for each column, so a wider model is judged by its log-density. */
  private static final int MOST_EXPLAINED = 128;

  /** Histograms are counted on at most this many cells. */
  private static final int MOST_CELLS = 4_000_000;

  /** In nats a row, by how much a month must suit the rows better than a week to be their cycle. */
  private static final double OTHER_CYCLE = 0.25;

  private static final int CYCLE_ROWS = 200;

  private BaselineFit() {}

  /** None if too few rows were held out. No value in it has fewer subjects than given. */
  public static Baseline of(Model model, HeldOutRows heldOut, int leastSubjects) {
    try {
      return measured(model, heldOut, leastSubjects);
    } catch (InputException tooFewRows) {
      String why = "fitting or scoring with some rows held out failed: " + tooFewRows.getMessage();
      heldOut.context().progress().note("The model will give no percentiles, since " + why + ".");
      return Baseline.NONE;
    }
  }

  private static Baseline measured(Model model, HeldOutRows heldOut, int leastSubjects) {
    Table train = heldOut.train().table();
    List<HeldOutRows.Part> parts = heldOut.parts(model);
    if (parts.stream().mapToInt(part -> part.rows().rows()).sum() < HeldOutRows.LEAST) {
      return Baseline.NONE;
    }
    long seed = heldOut.context().seed();
    Engine engine = heldOut.context().engine();
    Schema schema = model.schema();
    Table spread = train.spread(Math.max(1000, MOST_CELLS / train.width()));
    Table some = Binding.of(schema, spread).all().with(spread.fingerprints());
    PublishableValues values =
        new PublishableValues(RareLabels.pooled(some, schema), schema, leastSubjects);
    SampledNeighbours neighbours = SampledNeighbours.of(model, values, seed, engine);
    boolean explained = model instanceof Explainer && schema.width() <= MOST_EXPLAINED;
    double[] blanks =
        Vectors.of(schema.width(), i -> 1 - (double) some.known(i).count() / some.rows());
    List<Table> tables =
        parts.stream().map(part -> RareLabels.pooled(part.rows(), schema)).toList();
    List<Binding> rows =
        Vectors.list(
            parts.size(), k -> Binding.of(parts.get(k).scorer().model().schema(), tables.get(k)));
    Timeline timeline =
        likeliest(
            TimelineSearch.of(some, schema.columns(), leastSubjects),
            parts.get(0).scorer(),
            rows.get(0));
    boolean moves = !timeline.equals(Timeline.NONE);
    List<OutlierMeasures> past = new ArrayList<>();
    List<OutlierMeasures> later = new ArrayList<>();
    for (int k = 0; k < parts.size(); k++) {
      RowScorer scorer = parts.get(k).scorer();
      Binding given = rows.get(k);
      SampledNeighbours drawn =
          scorer.model().equals(model)
              ? neighbours
              : SampledNeighbours.of(scorer.model(), values, seed, engine);
      Function<Binding, OutlierMeasures> measure =
          own -> OutlierMeasures.of(scorer, drawn, explained, true, own).charging(given, blanks);
      past.add(measure.apply(given));
      later.add(moves ? measure.apply(timeline.rehearsed(scorer, given)) : past.get(k));
    }
    DriftReference.HeldOut measures =
        new DriftReference.HeldOut(
            tables, OutlierMeasures.joined(past), OutlierMeasures.joined(later));
    Named<Array> arrays =
        measures
            .past()
            .toArrays(explained)
            .with(
                moves
                    ? measures.later().toArrays(explained).prefixed(Baseline.LATER)
                    : Named.none())
            .with(timeline.toArrays())
            .with(neighbours.toArrays())
            .with(Histogram.toArrays(Histogram.ofColumns(values, seed)))
            .with(ClassCalibration.of(parts).toArrays())
            .with(Baseline.BLANKS, Array.vector(blanks));
    double weight = Math.max(1, (double) heldOut.provenance().trainingRows() / some.rows());
    Baseline soFar = Baseline.restore(arrays, model);
    Named<Array> variation = DriftReference.toArrays(soFar, schema, some, weight, measures);
    return Baseline.restore(arrays.with(variation), model);
  }

  /** The one under whose cycle held-out rows lose least by being moved. */
  private static Timeline likeliest(List<Timeline> options, RowScorer scorer, Binding heldOut) {
    if (scorer.model() instanceof Sequential) {
      // Its times are judged by their own past.
      return Timeline.NONE;
    }
    if (options.size() < 2) {
      return options.isEmpty() ? Timeline.NONE : options.get(0);
    }
    Binding rows = heldOut.with(heldOut.all().spread(CYCLE_ROWS));
    double[] merits = new double[options.size()];
    for (int i = 0; i < merits.length; i++) {
      Binding moved = options.get(i).rehearsed(scorer, rows);
      merits[i] = StatUtils.mean(OutlierMeasures.logDensities(scorer, moved)) - i * OTHER_CYCLE;
    }
    return options.get(Vectors.argmax(merits));
  }
}
