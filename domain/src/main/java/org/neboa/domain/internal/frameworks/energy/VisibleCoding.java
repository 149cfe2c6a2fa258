package org.neboa.domain.internal.frameworks.energy;

import java.util.Optional;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.rows.RowGroups;

/** Takes rows to an energy model's visible units and back: bits as they are, reals rescaled. */
public record VisibleCoding(Schema schema, Optional<Scales> scales) {
  public Table encode(Table rows, DType type) {
    Table aligned = rows.alignedTo(schema);
    return scales.map(known -> known.standardised(aligned, type)).orElse(aligned);
  }

  /** The given rows, with their blanks taken from filled visible units. */
  Table decode(Table visible, Table given) {
    if (scales.isEmpty()) {
      return visible;
    }
    Scales known = scales.get();
    Table rows = given.alignedTo(schema);
    MatrixEntries value = (r, i) -> known.centre(i) + known.scale(i) * visible.get(r, i);
    return RowGroups.edited(
        rows, (row, r) -> RowGroups.blanks(row).stream().forEach(i -> row[i] = value.at(r, i)));
  }

  /** Approximate if {@link #encode} clamps one of the row's cells. */
  Kind kindOfScore(Table aligned, int row, DType type) {
    return scales.map(known -> known.kindOfScore(aligned.row(row), type)).orElse(Kind.EXACT);
  }

  /** The log-Jacobian: subtracting it turns a log-density of the visible units into the row's. */
  double logVolume() {
    return scales.map(Scales::logVolume).orElse(0.0);
  }

  public Named<Array> toArrays() {
    return scales.map(Scales::toArrays).orElse(Named.none());
  }
}
