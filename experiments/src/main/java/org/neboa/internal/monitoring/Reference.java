package org.neboa.internal.monitoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Classifier;
import org.neboa.api.Explainer;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.evaluation.RowScorer;

/**
 * What a fit remembers besides the model: how odd its held-out rows were, some rows that the model
 * drew, and a histogram of each column. It is saved as named arrays, and holds no training row.
 */
public final class Reference {
  public static final Reference NONE = new Reference(Named.none());

  /** Surprises cost a score for each column, so a wider model is judged by its log-density. */
  private static final int MOST_EXPLAINED = 128;

  /** With fewer held-out rows, a rank among them says nothing. */
  public static final int LEAST = 5;

  /** Equal rows in different batches may differ by rounding, so scores this close are a tie. */
  private static final double TIE = 1e-5;

  /** Histograms are counted on at most this many cells. */
  private static final int MOST_CELLS = 4_000_000;

  private final Named<Array> arrays;
  private @Nullable AnomalyScale scale;

  /** Some rows, with a model that was not fitted on them. */
  public record HeldOut(RowScorer scorer, Table rows) {}

  public Reference(Named<Array> arrays) {
    this.arrays = arrays;
  }

  /**
   * {@link #NONE} if too few rows were held out. It has no value that fewer subjects hold than are
   * given.
   */
  public static Reference of(
      Model model, Table train, List<HeldOut> parts, int leastSubjects, long seed, Engine engine) {
    if (parts.stream().mapToInt(part -> part.rows.rows()).sum() < LEAST) {
      return NONE;
    }
    Schema schema = model.schema();
    SharedValues some =
        new SharedValues(
            RareLabels.pooled(train.spread(Math.max(1000, MOST_CELLS / train.width())), schema),
            schema,
            leastSubjects);
    Neighbours neighbours = Neighbours.of(model, some, seed, engine);
    boolean explained = model instanceof Explainer && schema.width() <= MOST_EXPLAINED;
    List<Oddities> each = new ArrayList<>();
    for (HeldOut part : parts) {
      Model own = part.scorer.model();
      each.add(
          Oddities.of(
              part.scorer,
              own.equals(model) ? neighbours : Neighbours.of(own, some, seed, engine),
              explained,
              Binding.of(own.schema(), RareLabels.pooled(part.rows, schema))));
    }
    return new Reference(
        Oddities.joined(each)
            .toArrays(explained)
            .with(neighbours.toArrays())
            .with(Histogram.toArrays(Histogram.ofColumns(some, seed)))
            .with(ClassCalibration.of(parts).toArrays()));
  }

  /** From a model's file, which may have been tampered with. */
  public static Reference restore(Named<Array> arrays, Model model) {
    Schema schema = model.schema();
    int classes =
        model instanceof Classifier own ? schema.columns().get(own.labelColumn()).states() : 0;
    if (!Neighbours.fit(arrays, schema.width())
        || !Histogram.fit(arrays, schema)
        || !ClassCalibration.fits(arrays, classes)) {
      throw new InputException("the model is damaged: its held-out arrays do not fit its columns");
    }
    return new Reference(arrays);
  }

  public Named<Array> arrays() {
    return arrays;
  }

  public ClassCalibration classCalibration() {
    return ClassCalibration.restore(arrays);
  }

  /**
   * For each row, the percentage of the held-out scores that are lower, with ties counting half.
   */
  public double[] percentiles(RowScorer scorer, Binding rows) {
    double[] heldOut = scores();
    return Arrays.stream(scorer.comparable(rows))
        .map(
            score ->
                50.0
                    * Arrays.stream(heldOut)
                        .mapToInt(
                            other ->
                                other == score || Math.abs(other - score) < TIE
                                    ? 1
                                    : other < score ? 2 : 0)
                        .sum()
                    / heldOut.length)
        .toArray();
  }

  /** For each column, the surprise that marks this share of ordinary rows; 0 if that is unknown. */
  public double[] notableSurprises(double rate, int width) {
    return isExplained() ? scale(width).notableSurprises(rate) : new double[width];
  }

  boolean isExplained() {
    return arrays.has(Oddities.SURPRISES);
  }

  Oddities oddities(int width) {
    return Oddities.restore(arrays, scores(), width);
  }

  synchronized AnomalyScale scale(int width) {
    if (scale == null) {
      scale = new AnomalyScale(oddities(width));
    }
    return scale;
  }

  private double[] scores() {
    if (!arrays.has(Oddities.SCORES)) {
      throw new InputException(
          "this model has no scores of held-out rows to take percentiles or p-values among; fit it"
              + " on more rows, without --no-percentiles, and with the orderings that will score");
    }
    return arrays.get(Oddities.SCORES).toDoubles();
  }
}
