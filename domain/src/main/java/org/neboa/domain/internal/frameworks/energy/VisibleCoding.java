package org.neboa.domain.internal.frameworks.energy;

import java.util.Arrays;
import java.util.Optional;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Scales;

/**
 * Takes a table's rows to an energy model's visible units and back: bits as they are, reals
 * rescaled.
 */
public record VisibleCoding(Schema schema, Optional<Scales> scales) {
  VisibleUnits visibles() {
    return scales.isPresent() ? VisibleUnits.NORMALS : VisibleUnits.BITS;
  }

  public Table encode(Table rows, DType type) {
    Table aligned = rows.alignedTo(schema);
    return scales.map(known -> known.standardised(aligned, type)).orElse(aligned);
  }

  /** The given rows, with their blanks taken from filled visible units. */
  Table decode(Table visible, Table given) {
    return scales
        .map(
            known -> {
              Table aligned = given.alignedTo(schema);
              Table.Builder rows = new Table.Builder(schema, aligned.rows());
              for (int r = 0; r < aligned.rows(); r++) {
                double[] row = aligned.row(r);
                double[] v = visible.row(r);
                Arrays.setAll(
                    row,
                    i -> Double.isNaN(row[i]) ? known.centre(i) + known.scale(i) * v[i] : row[i]);
                rows.add(row);
              }
              return rows.build();
            })
        .orElse(visible);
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
