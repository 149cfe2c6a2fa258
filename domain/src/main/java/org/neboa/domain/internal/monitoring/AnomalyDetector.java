package org.neboa.domain.internal.monitoring;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.neboa.api.Anomaly;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Scores rows against a fit's {@link Baseline}, and gives the reason for those that stand out.
 *
 * @param unknown the columns whose blanks are no evidence
 */
public record AnomalyDetector(Baseline baseline, RowScorer scorer, Set<String> unknown) {
  /** The share of a normal distribution below one deviation under its mean. */
  private static final double ONE_DEVIATION = 0.1587;

  public List<Anomaly> find(Binding rows, double rate) {
    baseline.heldOut(false);
    if (rows.rows() == 0) {
      return List.of();
    }
    List<String> names = rows.schema().names();
    // The rows that a classifier is given seldom have their labels.
    int label = Classifier.labelOf(scorer.model()).orElse(-1);
    double[] blanks =
        Vectors.of(
            names.size(),
            i -> i == label || unknown.contains(names.get(i)) ? 1 : baseline.blankShare(i));
    boolean[] later = baseline.timeline().areLater(rows.all());
    Binding moved = baseline.movedBack(scorer, rows);
    OutlierMeasures measures = baseline.measure(scorer, moved, false).charging(rows, blanks);
    List<Anomaly> found = new ArrayList<>();
    IntStream.Builder suspects = IntStream.builder();
    for (int r = 0; r < rows.rows(); r++) {
      AnomalyScale scale = baseline.scale(later[r]);
      OptionalInt impossible = OutlierMeasures.firstImpossible(rows, r, blanks);
      double score =
          Math.max(scale.score(measures, r), impossible.isPresent() ? scale.beyondAll() : 0);
      double p = scale.pValue(score);
      found.add(new Anomaly(score, p, p <= rate, Optional.empty(), Optional.empty()));
      if (p <= rate) {
        suspects.add(impossible.orElse(scale.mostSurprising(measures, r).orElse(-1)));
      }
    }
    int[] flagged = Vectors.where(rows.rows(), r -> found.get(r).flagged());
    Table known = moved.select(flagged).known();
    int[] blamed = suspects.build().toArray();
    blameTheRest(known, blamed);
    // What is expected of a row that was moved back is moved forward again.
    Table.Cells forward = (k, i) -> rows.all().get(flagged[k], i) - moved.all().get(flagged[k], i);
    Map<Integer, String> expected = expected(known, blamed, forward);
    for (int k = 0; k < flagged.length; k++) {
      Anomaly own = found.get(flagged[k]);
      Optional<String> column =
          blamed[k] < 0 ? Optional.empty() : Optional.of(names.get(blamed[k]));
      Optional<String> value = Optional.ofNullable(expected.get(k));
      found.set(flagged[k], new Anomaly(own.score(), own.pValue(), true, column, value));
    }
    return found;
  }

  /** A model that gives no surprises is asked for each cell's distribution, in these few rows. */
  private void blameTheRest(Table rows, int[] blamed) {
    int[] open = RowGroups.members(blamed, -1);
    double[] worst = new double[open.length];
    for (int i = 0; i < rows.width() && open.length > 0; i++) {
      int column = i;
      Column own = rows.schema().columns().get(column);
      ObjIntConsumer<CellDistribution> keepWorst =
          (cell, k) -> {
            double surprise = surprise(cell, own, rows.get(open[k], column));
            if (surprise > worst[k]) {
              worst[k] = surprise;
              blamed[open[k]] = column;
            }
          };
      conditionals(rows.selectRows(open), column, keepWorst);
    }
  }

  /** A number's is that under a normal with the same median and spread. */
  private static double surprise(CellDistribution cell, Column column, double value) {
    if (Double.isNaN(value)) {
      return 0;
    }
    if (column.hasStates()) {
      double[] p = cell.probabilities(column.states());
      return Math.log(Doubles.max(p) / p[(int) value]);
    }
    double deviation = (cell.quantile(1 - ONE_DEVIATION) - cell.quantile(ONE_DEVIATION)) / 2;
    return Math.pow((value - cell.quantile(0.5)) / deviation, 2) / 2;
  }

  /** By row, the most likely label or the median, which unlike the mean is a value that occurs. */
  private Map<Integer, String> expected(Table rows, int[] blamed, Table.Cells forward) {
    Map<Integer, String> texts = new HashMap<>();
    for (int i : Arrays.stream(blamed).filter(column -> column >= 0).distinct().toArray()) {
      int[] own = RowGroups.members(blamed, i);
      Column column = rows.schema().columns().get(i);
      ObjIntConsumer<CellDistribution> keep =
          (cell, k) -> {
            double value = column.hasStates() ? cell.mode(column.states()) : cell.quantile(0.5);
            double shift = forward.get(own[k], i);
            // Of the cells that move on with time, only a time can be put back where it was.
            if (!baseline.timeline().moves(i)
                || shift == 0
                || (baseline.timeline().isTime(i) && !Double.isNaN(shift))) {
              texts.put(
                  own[k],
                  scorer.model().schema().spell(i, value + (Double.isNaN(shift) ? 0 : shift)));
            }
          };
      conditionals(rows.selectRows(own), i, keep);
    }
    return texts;
  }

  /** A row is flagged with a reason or without. */
  private void conditionals(Table rows, int column, ObjIntConsumer<CellDistribution> visitor) {
    try {
      if (scorer.conditioning().canPredict(rows, column)) {
        scorer.conditionals(Binding.of(rows.schema(), rows), column, visitor);
      }
    } catch (CellException impossibleRow) {
      // No distribution follows from cells that have probability zero.
    }
  }
}
