package org.neboa.internal.monitoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.internal.scoring.RowScorer;

/**
 * What a fit remembers besides the model: how odd its held-out rows were, some rows that the model
 * drew, and a histogram of each column. It is saved as named arrays, and holds no training row.
 */
public final class Reference {
  public static final Reference NONE = new Reference(Named.none());

  /** The sorted log-densities. Models of the first release have nothing else. */
  private static final String SCORES = "scores";

  /** With fewer held-out rows, a rank among them says nothing. */
  private static final int LEAST = 5;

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

  /** {@link #NONE} if too few rows were held out. */
  public static Reference of(
      Model model, Table train, List<HeldOut> parts, long seed, Engine engine) {
    if (parts.stream().mapToInt(part -> part.rows.rows()).sum() < LEAST) {
      return NONE;
    }
    Schema schema = model.schema();
    Table some = train.spread(Math.max(1000, MOST_CELLS / train.width())).alignedTo(schema);
    Neighbours neighbours = Neighbours.of(model, some, seed, engine);
    List<Oddities> each = new ArrayList<>();
    for (HeldOut part : parts) {
      Model own = part.scorer.model();
      each.add(
          Oddities.of(
              part.scorer,
              own.equals(model) ? neighbours : Neighbours.of(own, some, seed, engine),
              part.rows.alignedTo(schema)));
    }
    Oddities all = Oddities.joined(each);
    Array scores = Array.vector(Arrays.stream(all.unlikeliness()).map(x -> -x).sorted().toArray());
    return new Reference(
        Named.of(SCORES, scores)
            .with(all.toArrays())
            .with(neighbours.toArrays())
            .with(Histogram.toArrays(Histogram.ofColumns(some, seed)))
            .with(ClassCalibration.of(parts).toArrays()));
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
  public double[] percentiles(RowScorer scorer, Table rows) {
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
    return hasOddities() ? scale(width).notableSurprises(rate) : new double[width];
  }

  boolean hasOddities() {
    return arrays.has("surprises");
  }

  /** With only scores saved, the other measures are taken to be 0 in every held-out row. */
  Oddities oddities(int width) {
    double[] scores = scores();
    Oddities saved =
        hasOddities()
            ? Oddities.restore(arrays)
            : new Oddities(
                Arrays.stream(scores).map(log -> -log).toArray(),
                new double[scores.length],
                new double[scores.length * width]);
    if (saved.distances().length != saved.rows()
        || saved.surprises().length != saved.rows() * width) {
      throw new InputException("the model's held-out figures do not fit its columns");
    }
    return saved;
  }

  synchronized AnomalyScale scale(int width) {
    if (scale == null) {
      scale = new AnomalyScale(oddities(width));
    }
    return scale;
  }

  private double[] scores() {
    if (!arrays.has(SCORES)) {
      throw new InputException(
          "this model has no scores of held-out rows to take percentiles among; fit it on more rows, without --no-percentiles, and with the orderings that will score");
    }
    return arrays.get(SCORES).toDoubles();
  }
}
