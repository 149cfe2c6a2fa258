package org.neboa.domain.internal.monitoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.Explainer;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.evaluation.HeldOutRows;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.domain.internal.rows.Refuse;

/**
 * What a fit remembers besides the model: how its held-out rows scored, some rows that the model
 * drew, and a histogram of each column. It is saved as named arrays, and holds no training row.
 */
public final class Baseline {
  public static final Baseline NONE = new Baseline(Named.none(), List.of(), 0);

  /** Surprises cost a score for each column, so a wider model is judged by its log-density. */
  private static final int MOST_EXPLAINED = 128;

  /** Equal rows in different batches may differ by rounding, so scores this close are a tie. */
  private static final double TIE = 1e-5;

  /** Histograms are counted on at most this many cells. */
  private static final int MOST_CELLS = 4_000_000;

  private final Named<Array> arrays;
  private final Optional<OutlierMeasures> heldOut;
  private final SampledNeighbours neighbours;
  private final List<Histogram> histograms;
  private final ClassCalibration calibration;
  private @Nullable AnomalyScale scale;

  private Baseline(Named<Array> arrays, List<Column> columns, int classes) {
    this.arrays = arrays;
    this.heldOut = OutlierMeasures.restore(arrays, columns.size());
    this.neighbours = SampledNeighbours.restore(arrays, columns.size());
    this.histograms = Histogram.restore(arrays, columns);
    this.calibration = ClassCalibration.restore(arrays, classes);
  }

  /** {@link #NONE} if too few rows were held out. No value in it has fewer subjects than given. */
  public static Baseline of(Model model, HeldOutRows heldOut, int leastSubjects) {
    try {
      return measured(model, heldOut, leastSubjects);
    } catch (InputException tooFewRows) {
      String why = "fitting or scoring with some rows held out failed: " + tooFewRows.getMessage();
      heldOut.context().progress().note("The model will give no percentiles, since " + why + ".");
      return NONE;
    }
  }

  private static Baseline measured(Model model, HeldOutRows heldOut, int leastSubjects) {
    Table train = heldOut.train().table();
    List<HeldOutRows.Part> parts = heldOut.parts(model);
    if (parts.stream().mapToInt(part -> part.rows().rows()).sum() < HeldOutRows.LEAST) {
      return NONE;
    }
    long seed = heldOut.context().seed();
    Engine engine = heldOut.context().engine();
    Schema schema = model.schema();
    Table some =
        RareLabels.pooled(train.spread(Math.max(1000, MOST_CELLS / train.width())), schema);
    PublishableValues values = new PublishableValues(some, schema, leastSubjects);
    SampledNeighbours neighbours = SampledNeighbours.of(model, values, seed, engine);
    boolean explained = model instanceof Explainer && schema.width() <= MOST_EXPLAINED;
    List<OutlierMeasures> each = new ArrayList<>();
    for (HeldOutRows.Part part : parts) {
      Model own = part.scorer().model();
      SampledNeighbours drawn =
          own.equals(model) ? neighbours : SampledNeighbours.of(own, values, seed, engine);
      Binding rows = Binding.of(own.schema(), RareLabels.pooled(part.rows(), schema));
      each.add(OutlierMeasures.of(part.scorer(), drawn, explained, rows));
    }
    Named<Array> measures = OutlierMeasures.toArrays(each, explained).with(neighbours.toArrays());
    Named<Array> histograms = Histogram.toArrays(Histogram.ofColumns(values, seed));
    return restore(measures.with(histograms).with(ClassCalibration.of(parts).toArrays()), model);
  }

  /** From a model's file, which may have been tampered with. */
  public static Baseline restore(Named<Array> arrays, Model model) {
    List<Column> columns = model.schema().columns();
    int classes = model instanceof Classifier own ? columns.get(own.labelColumn()).states() : 0;
    return new Baseline(arrays, columns, classes);
  }

  public Named<Array> arrays() {
    return arrays;
  }

  public ClassCalibration classCalibration() {
    return calibration;
  }

  /** For each row, the percentage of held-out scores that are lower, with ties counting half. */
  public double[] percentiles(RowScorer scorer, Binding rows) {
    double[] usual = heldOut().losses();
    return Arrays.stream(scorer.comparable(rows)).map(score -> percentile(-score, usual)).toArray();
  }

  /** For each column, the surprise that marks this share of ordinary rows; 0 if that is unknown. */
  public double[] notableSurprises(double rate, int width) {
    return isExplained() ? scale().notableSurprises(rate) : new double[width];
  }

  /** Measures later rows as the held-out ones were. */
  OutlierMeasures measure(RowScorer scorer, Binding rows, boolean withDistances) {
    return OutlierMeasures.of(
        scorer, withDistances ? neighbours : SampledNeighbours.NONE, isExplained(), rows);
  }

  boolean isExplained() {
    return arrays.has(OutlierMeasures.SURPRISES);
  }

  OutlierMeasures heldOut() {
    Refuse.when(
        heldOut.isEmpty(),
        "this model has no scores of held-out rows to take percentiles or p-values among; fit it on more rows, without --no-percentiles, and with the orderings that will score");
    return heldOut.get();
  }

  List<Histogram> histograms() {
    Refuse.when(
        histograms.isEmpty(),
        "this model keeps no summary of its training rows to compare with; fit it again, without --no-percentiles, and with the orderings that will score");
    return histograms;
  }

  synchronized AnomalyScale scale() {
    scale = scale == null ? new AnomalyScale(heldOut()) : scale;
    return scale;
  }

  /** For a part that is being restored. */
  static void requireIntact(boolean fits) {
    Refuse.when(!fits, "the model is damaged: its held-out arrays do not fit its columns");
  }

  private static double percentile(double loss, double[] usual) {
    int halves = 0;
    for (double other : usual) {
      halves += other == loss || Math.abs(other - loss) < TIE ? 1 : other > loss ? 2 : 0;
    }
    return 50.0 * halves / usual.length;
  }
}
