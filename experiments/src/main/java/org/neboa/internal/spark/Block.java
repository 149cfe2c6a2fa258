package org.neboa.internal.spark;

import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.neboa.api.Fingerprints;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/**
 * Rows as Spark caches and moves them: their cells, row after row. Any serializer takes it. Blocks
 * are put in order by {@link #first}, so that no result depends on which task ends first.
 */
final class Block implements Serializable {
  private static final long serialVersionUID = 1;

  /** The number of its first row in the DataFrame, from 0. */
  final long first;

  private final double[] cells;

  /** Each row's subject, or nothing if the rows have none. */
  private final double[] subjects;

  private Block(long first, double[] cells, double[] subjects) {
    this.subjects = subjects;
    this.first = first;
    this.cells = cells;
  }

  static Block of(long first, Table rows) {
    Fingerprints known = rows.fingerprints();
    double[] subjects = new double[known.subjects().isPresent() ? rows.rows() : 0];
    Arrays.setAll(subjects, known::knownSubject);
    double[] cells = rows.rows() == 0 ? new double[0] : rows.toArray().toDoubles();
    return new Block(first, cells, subjects);
  }

  /** The rows of all the blocks, in order. */
  static Block joined(Iterable<Block> blocks) {
    List<Block> sorted =
        Streams.stream(blocks).sorted(Comparator.comparingLong(block -> block.first)).toList();
    return new Block(
        sorted.isEmpty() ? 0 : sorted.get(0).first,
        Doubles.concat(sorted.stream().map(block -> block.cells).toArray(double[][]::new)),
        Doubles.concat(sorted.stream().map(block -> block.subjects).toArray(double[][]::new)));
  }

  Table table(Schema schema) {
    int width = schema.width();
    Table rows = Table.computed(schema, cells.length / width, (row, i) -> cells[row * width + i]);
    return rows.with(
        subjects.length == 0 ? Fingerprints.NONE : Fingerprints.ofSubjects(row -> subjects[row]));
  }
}
