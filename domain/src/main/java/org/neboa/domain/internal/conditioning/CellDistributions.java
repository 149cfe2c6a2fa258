package org.neboa.domain.internal.conditioning;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.BlanksException;
import org.neboa.api.CellDistribution;
import org.neboa.api.CellException;
import org.neboa.api.Classifier;
import org.neboa.api.Conditioner;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A cell's distribution given the rest of its row, for any model. A label's comes from scoring each
 * of its states, where the model can; any other comes from filling the row many times.
 */
public final class CellDistributions {
  private static final int DRAWS = 512;

  /** Rows with every state tried are scored about this many cells at a time. */
  private static final int CELLS_AT_ONCE = 1 << 20;

  private CellDistributions() {}

  /** As {@link Conditioner#conditionals}. */
  public static List<CellDistribution> of(
      Model model, Table given, int column, long seed, Engine engine) {
    if (model instanceof Conditioner own) {
      return own.conditionals(given, column, seed, engine);
    }
    Table rows = RowGroups.blanked(given.alignedTo(model.schema()), column, column + 1);
    int states = model.schema().columns().get(column).states();
    int step = Math.max(1, CELLS_AT_ONCE / Math.max(1, states * rows.width()));
    List<CellDistribution> all = new ArrayList<>();
    for (int first = 0; first < rows.rows(); first += step) {
      int[] part = IntStream.range(first, Math.min(rows.rows(), first + step)).toArray();
      all.addAll(of(model, rows, part, column, seed, engine));
    }
    return all;
  }

  /** A refusal is for all the rows, so each is then tried alone. */
  private static List<CellDistribution> of(
      Model model, Table rows, int[] part, int column, long seed, Engine engine) {
    if (!model.schema().columns().get(column).hasStates()) {
      return Arrays.stream(part)
          .mapToObj(r -> byDrawing(model, rows, r, column, seed, engine))
          .toList();
    }
    try {
      return byScoring(model, rows, part, column, engine);
    } catch (BlanksException refusal) {
      return part.length == 1
          ? List.of(byDrawing(model, rows, part[0], column, seed, engine))
          : Arrays.stream(part)
              .mapToObj(r -> of(model, rows, new int[] {r}, column, seed, engine).get(0))
              .toList();
    }
  }

  /** Bayes' rule. A normalising constant cancels, unless each class has its own. */
  static List<CellDistribution> byScoring(
      Model model, Table rows, int[] part, int column, Engine engine) {
    int states = model.schema().columns().get(column).states();
    Table.Builder tried = new Table.Builder(rows.schema(), part.length * states);
    for (int r : part) {
      double[] row = rows.row(r);
      for (int state = 0; state < states; state++) {
        row[column] = state;
        tried.add(row);
      }
    }
    Scores scores = model.score(tried.build(), engine);
    double[] logJoint = scores.logDensities();
    double[] values = IntStream.range(0, states).asDoubleStream().toArray();
    List<CellDistribution> all = new ArrayList<>();
    for (int i = 0; i < part.length; i++) {
      double[] own = Arrays.copyOfRange(logJoint, i * states, (i + 1) * states);
      if (LogSpace.sum(own) == Double.NEGATIVE_INFINITY) {
        throw impossible(rows, part[i], column);
      }
      all.add(
          new WeightedValues(
              values, Particles.shares(own), kindOfRatio(model, scores.kind(i * states))));
    }
    return all;
  }

  private static CellException impossible(Table rows, int row, int column) {
    return new CellException(
        row,
        rows.schema().names().get(column),
        "the row's other cells have probability zero, so this one cannot be predicted");
  }

  static Kind kindOfRatio(Model model, Kind ofScores) {
    return ofScores == Kind.EXACT || (ofScores == Kind.ESTIMATE && !(model instanceof Classifier))
        ? Kind.EXACT
        : Kind.APPROXIMATE;
  }

  private static CellDistribution byDrawing(
      Model model, Table rows, int row, int column, long seed, Engine engine) {
    if (!(model instanceof Imputer imputer)) {
      throw new BlanksException(
          BlanksException.Task.FILL,
          row,
          rows.schema().columns().get(column),
          model.snapshot().family() + " cannot draw a cell given the others");
    }
    engine.checkCancelled();
    try {
      Particles drawn = draws(imputer, RowGroups.repeated(rows, row, DRAWS), seed, engine);
      if (!Double.isFinite(drawn.logTotal())) {
        throw impossible(rows, row, column);
      }
      return drawn.column(column, Kind.APPROXIMATE);
    } catch (CellException fault) {
      throw new CellException(row, fault.column(), fault.problem());
    }
  }

  /** Each row filled once. */
  static Particles draws(Imputer model, Table rows, long seed, Engine engine) {
    return model instanceof WeightedImputer weighted
        ? weighted.drawWeighted(rows, seed, engine)
        : Particles.drawn(model.draw(rows, seed, engine), new double[rows.rows()], Kind.ESTIMATE);
  }
}
