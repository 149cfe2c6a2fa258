package org.neboa.domain.internal.codecs;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/** Takes rows to a model's own units and back: reals are rescaled, and other cells are kept. */
public record RealCoding(Schema schema, Optional<Scales> scales) {
  /** What a blank is inside a tensor of reals: a value that no rescaled cell can have. */
  public static final double BLANK = 0x1p100;

  /** The arrays that a fit keeps; none if no column is real. */
  public static Named<Array> constants(Table rows, Table train) {
    if (!hasReals(rows.schema())) {
      return Named.none();
    }
    Scales all = Scales.of(train).covering(Scales.of(rows));
    IntPredicate isReal = i -> rows.schema().columns().get(i).type() == Column.Type.REAL;
    return new Scales(
            Vectors.of(rows.width(), i -> isReal.test(i) ? all.centre(i) : 0),
            Vectors.of(rows.width(), i -> isReal.test(i) ? all.scale(i) : 1))
        .toArrays();
  }

  public static RealCoding restore(Snapshot snapshot) {
    Schema schema = snapshot.schema();
    return new RealCoding(
        schema, hasReals(schema) ? Optional.of(Scales.restore(snapshot)) : Optional.empty());
  }

  private static boolean hasReals(Schema schema) {
    return schema.columns().stream().anyMatch(column -> column.type() == Column.Type.REAL);
  }

  public Table encode(Table rows, DType type) {
    Table aligned = rows.alignedTo(schema);
    return scales.map(known -> known.standardised(aligned, type)).orElse(aligned);
  }

  /** The given rows, with their blanks taken from encoded rows that are filled. */
  public Table decode(Table filled, Table given) {
    if (scales.isEmpty()) {
      return filled;
    }
    Scales known = scales.get();
    Table rows = given.alignedTo(schema);
    MatrixEntries value = (r, i) -> known.centre(i) + known.scale(i) * filled.get(r, i);
    return RowGroups.edited(
        rows, (row, r) -> RowGroups.blanks(row).stream().forEach(i -> row[i] = value.at(r, i)));
  }

  /**
   * From the scores of the encoded rows to those of the rows themselves, by the Jacobian of their
   * known outputs. A score is only approximate if {@link #encode} clamps one of its cells.
   */
  public Scores decode(Scores encoded, Table given, DType type) {
    if (scales.isEmpty()) {
      return encoded;
    }
    Scales known = scales.get();
    Table rows = given.alignedTo(schema);
    double[] logs = encoded.logDensities();
    for (int i : Inputs.outputs(schema)) {
      double logScale = Math.log(known.scale(i));
      Arrays.setAll(logs, r -> Double.isNaN(rows.get(r, i)) ? logs[r] : logs[r] - logScale);
    }
    IntFunction<Kind> kind = r -> encoded.kind(r).and(known.kindOfScore(rows.row(r), type));
    return new Scores(logs, kind, encoded.error()).withStdErrors(encoded::stdError);
  }

  public Named<Array> toArrays() {
    return scales.map(Scales::toArrays).orElse(Named.none());
  }
}
