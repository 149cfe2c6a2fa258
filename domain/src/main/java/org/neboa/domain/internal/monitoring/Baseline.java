package org.neboa.domain.internal.monitoring;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/**
 * What a fit remembers besides the model: how its held-out rows scored, some rows that the model
 * drew, a histogram of each column, and how all that moves with time. It is saved as named arrays,
 * and holds no training row.
 */
public final class Baseline {
  public static final Baseline NONE = new Baseline(Named.none(), Schema.binary(1), 0);

  /** Comes before the names of the measures that held-out rows have as if they came later. */
  static final String LATER = "later_";

  /** Each column's share of blanks in the training rows. */
  static final String BLANKS = "blanks";

  private static final String DAMAGED =
      "the model is damaged: its held-out arrays do not fit its columns";

  /** Equal rows in different batches may differ by rounding, so scores this close are a tie. */
  private static final double TIE = 1e-5;

  private final Named<Array> arrays;
  private final List<OutlierMeasures> heldOut;
  private final SampledNeighbours neighbours;
  private final List<Histogram> histograms;
  private final ClassCalibration calibration;
  private final Timeline timeline;
  private final Lazy<List<AnomalyScale>> scales;
  private final Optional<DriftReference> reference;

  private Baseline(Named<Array> arrays, Schema schema, int classes) {
    int width = schema.width();
    this.arrays = arrays;
    this.heldOut =
        Stream.of(arrays, arrays.under(LATER))
            .flatMap(own -> OutlierMeasures.restore(own, width).stream())
            .toList();
    this.neighbours = SampledNeighbours.restore(arrays, width);
    this.histograms = Histogram.restore(arrays, schema.columns());
    this.calibration = ClassCalibration.restore(arrays, classes);
    this.timeline = Timeline.restore(arrays, schema.columns());
    this.scales = new Lazy<>(() -> heldOut.stream().map(AnomalyScale::new).toList());
    requireIntact(timeline.equals(Timeline.NONE) == heldOut.size() < 2);
    requireIntact(!arrays.has(BLANKS) || arrays.get(BLANKS).shape().equals(Shape.of(width)));
    this.reference =
        histograms.isEmpty() || heldOut.isEmpty()
            ? Optional.empty()
            : Optional.of(DriftReference.restore(this, schema));
  }

  /** From a model's file, which may have been tampered with. */
  public static Baseline restore(Named<Array> arrays, Model model) {
    int classes =
        Classifier.labelOf(model).stream().map(i -> model.schema().columns().get(i).states()).sum();
    try {
      return new Baseline(arrays, model.schema(), classes);
    } catch (IndexOutOfBoundsException cutShort) {
      throw new InputException(DAMAGED, cutShort);
    }
  }

  public Named<Array> arrays() {
    return arrays;
  }

  public ClassCalibration classCalibration() {
    return calibration;
  }

  /** Each column's share of blanks in the training rows; NaN if that was not saved. */
  public double blankShare(int column) {
    return arrays.has(BLANKS) ? arrays.get(BLANKS).get(column) : Double.NaN;
  }

  /** For each row, the percentage of held-out scores that are lower, with ties counting half. */
  public double[] percentiles(RowScorer scorer, Binding rows) {
    heldOut(false);
    boolean[] later = timeline.areLater(rows.all());
    double[] scores = scorer.comparable(timeline.movedBack(scorer, rows));
    return Vectors.of(scores.length, r -> percentile(-scores[r], heldOut(later[r]).losses()));
  }

  /** The rows, with the later ones as if they had come at the end of the training rows. */
  public Binding movedBack(RowScorer scorer, Binding rows) {
    return timeline.movedBack(scorer, rows);
  }

  /** For each row and column, the surprise that marks this share of ordinary rows, or else 0. */
  public IntFunction<double[]> notableSurprises(double rate, Binding rows) {
    boolean[] later = timeline.areLater(rows.all());
    List<double[]> each =
        isExplained()
            ? scales.get().stream().map(own -> own.notableSurprises(rate)).toList()
            : Collections.nCopies(2, new double[rows.schema().width()]);
    return row -> each.get(later[row] ? 1 : 0);
  }

  /**
   * Measures rows, once they are moved back, as the held-out ones were. Drift needs no distances.
   */
  OutlierMeasures measure(RowScorer scorer, Binding moved, boolean forDrift) {
    boolean withLosses = forDrift || scales.get().stream().anyMatch(AnomalyScale::needsLosses);
    return OutlierMeasures.of(
        scorer, forDrift ? SampledNeighbours.NONE : neighbours, isExplained(), withLosses, moved);
  }

  boolean isExplained() {
    return arrays.has(OutlierMeasures.SURPRISES);
  }

  Timeline timeline() {
    return timeline;
  }

  /** As they are, or as if they came later. */
  OutlierMeasures heldOut(boolean later) {
    Refuse.when(
        heldOut.isEmpty(),
        "this model has no scores of held-out rows to take percentiles or p-values among; fit it on more rows, without --no-percentiles or --epsilon, and with the orderings that will score");
    return heldOut.get(later ? 1 : 0);
  }

  AnomalyScale scale(boolean later) {
    heldOut(later);
    return scales.get().get(later ? 1 : 0);
  }

  List<Histogram> histograms() {
    return histograms;
  }

  DriftReference reference() {
    Refuse.when(
        reference.isEmpty(),
        "this model keeps no summary of its training rows to compare with; fit it again, without --no-percentiles or --epsilon, and with the orderings that will score");
    return reference.get();
  }

  /** For a part that is being restored. */
  static void requireIntact(boolean fits) {
    Refuse.when(!fits, DAMAGED);
  }

  private static double percentile(double loss, double[] usual) {
    int halves = 0;
    for (double other : usual) {
      halves += other == loss || Math.abs(other - loss) < TIE ? 1 : other > loss ? 2 : 0;
    }
    return 50.0 * halves / usual.length;
  }
}
