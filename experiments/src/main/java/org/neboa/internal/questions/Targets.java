package org.neboa.internal.questions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.neboa.api.Autoregressive;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.conditioning.Conditioning;

/** Rows in which one of a model's columns is to be predicted. */
public final class Targets {
  /** About how many numbers make up the distribution of a cell that is no label. */
  private static final int POINTS = 512;

  private Targets() {}

  /** The rows with that column blank. They may have it or lack it, with a header or without. */
  public static Table blanked(Table rows, Schema model, int target) {
    Column column = model.columns().get(target);
    List<String> others = new ArrayList<>(model.names());
    others.remove(target);
    List<String> names = rows.schema().names();
    boolean byName =
        (rows.schema().named() || !rows.schema().fileColumns().isEmpty())
            && names.containsAll(others);
    if (others.isEmpty()) {
      return Table.blank(model, rows.rows());
    }
    Table inputs =
        byName
            ? rows.selectColumns(others.stream().mapToInt(names::indexOf).toArray())
            : rows.width() == others.size() && !(rows.schema().named() && model.named())
                ? rows
                : rows.selectColumns(model.locateIn(rows.schema())).withoutColumn(target);
    double[] blanks = new double[rows.rows()];
    Arrays.fill(blanks, Double.NaN);
    return renamed(inputs, others).withColumn(target, column, blanks);
  }

  /** A summary of each row's distribution in the target column. */
  public static <T> List<T> summaries(
      Model model, Table rows, int target, Engine engine, Function<CellDistribution, T> summary) {
    List<T> all = new ArrayList<>();
    forEach(model, rows, target, engine, (cell, row) -> all.add(summary.apply(cell)));
    return all;
  }

  /** Visits each row's distribution in the target column, and holds only some at once. */
  public static void forEach(
      Model model,
      Table rows,
      int target,
      Engine engine,
      ObjIntConsumer<CellDistribution> visitor) {
    if (rows.rows() == 0) {
      return;
    }
    int points = Math.max(POINTS, model.schema().columns().get(target).states());
    for (SomeRows part : SomeRows.inParts(rows.rows(), points)) {
      List<CellDistribution> each =
          part.apply(rows, own -> Conditioning.of(model, engine).conditionals(own, target, 0));
      IntStream.range(0, each.size()).forEach(k -> visitor.accept(each.get(k), part.index(k)));
    }
  }

  /** Says so if a model with a fixed order must fill a blank that comes before a known cell. */
  public static void noteResampling(Autoregressive model, Table rows, Progress progress) {
    int[] sources = model.schema().locateIn(rows.schema());
    int[] order = Arrays.stream(model.order()).map(column -> sources[column]).toArray();
    IntPredicate hasGap =
        r ->
            IntStream.range(1, order.length)
                .anyMatch(
                    i ->
                        Double.isNaN(rows.get(r, order[i - 1]))
                            && !Double.isNaN(rows.get(r, order[i])));
    if (rows.rowsWithBlanks().anyMatch(hasGap)) {
      progress.note(
          "Blanks that come before a known cell in the order of %s are filled by importance resampling, so those fills are approximate."
              .formatted(model.snapshot().family()));
    }
  }

  private static Table renamed(Table rows, List<String> names) {
    List<Column> columns = new ArrayList<>();
    for (Column own : rows.schema().columns()) {
      columns.add(new Column(names.get(columns.size()), own.type(), own.labels(), own.notation()));
    }
    Table.Builder renamed = new Table.Builder(new Schema(columns, true), rows.rows());
    IntStream.range(0, rows.rows()).mapToObj(rows::row).forEach(renamed::add);
    return renamed.build();
  }
}
