package org.neboa.internal.quality.rows;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;

/** All the rows of one table, in the training rows' columns and with their labels' codes. */
public final class MatchedRows {
  private final List<Column> columns;
  private final List<IntToDoubleFunction> cells;
  private final int rows;
  private final Fingerprints fingerprints;

  MatchedRows(
      List<Column> columns, List<IntToDoubleFunction> cells, int rows, Fingerprints fingerprints) {
    this.fingerprints = fingerprints;
    this.columns = columns;
    this.cells = cells;
    this.rows = rows;
  }

  public int rows() {
    return rows;
  }

  /** They have each of the training rows' withheld columns that this table has, in any form. */
  public Fingerprints fingerprints() {
    return fingerprints;
  }

  /** These rows without those of another table's subjects. */
  public MatchedRows withoutSubjectsOf(MatchedRows other) {
    Set<Double> known =
        IntStream.range(0, other.fingerprints.subjects().isPresent() ? other.rows : 0)
            .mapToObj(other.fingerprints::subject)
            .filter(subject -> subject >= 0)
            .collect(Collectors.toSet());
    int[] kept =
        IntStream.range(0, rows)
            .filter(row -> !known.contains(fingerprints.subject(row)))
            .toArray();
    return new MatchedRows(
        columns,
        cells.stream()
            .<IntToDoubleFunction>map(column -> row -> column.applyAsDouble(kept[row]))
            .toList(),
        kept.length,
        fingerprints.select(row -> kept[row]));
  }

  public List<Column> columns() {
    return columns;
  }

  public DoubleStream cells(int column) {
    return IntStream.range(0, rows).mapToDouble(cells.get(column));
  }

  /** At most this many rows, drawn without replacement. */
  public Sample sample(int most, Random random) {
    int count = Math.min(most, rows);
    int[] order = IntStream.range(0, rows).toArray();
    for (int i = 0; i < count; i++) {
      int other = i + random.nextInt(rows - i);
      int picked = order[other];
      order[other] = order[i];
      order[i] = picked;
    }
    return new Sample(
        columns,
        cells.stream()
            .map(column -> Arrays.stream(order, 0, count).mapToDouble(column).toArray())
            .toArray(double[][]::new),
        Arrays.stream(order, 0, count).mapToDouble(fingerprints::knownSubject).toArray());
  }
}
