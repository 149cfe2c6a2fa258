package org.neboa.internal.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.Table;
import org.neboa.datasets.internal.tables.spill.GrowingColumn;

/** What one partition adds to the surveyed columns: new labels, and numbers of a wider kind. */
final class Growth implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Spelling WHOLE = new Spelling("", "", 0, OptionalInt.of(0), "");

  private final String[][] labels;

  /** For each column, numbers that widen it as far as the partition's own did. */
  private final double[][] examples;

  private Growth(List<GrowingColumn> grown) {
    this.labels = new String[grown.size()][];
    Arrays.setAll(labels, i -> grown.get(i).column().labels().toArray(String[]::new));
    this.examples = grown.stream().map(Growth::examples).toArray(double[][]::new);
  }

  /** A column keeps its type if it is among those whose types were {@code given}. */
  static List<GrowingColumn> columns(Schema surveyed, Set<String> given) {
    Stream<Column> all = surveyed.columns().stream();
    return all.map(own -> new GrowingColumn(own, !given.contains(own.name()))).toList();
  }

  static Growth of(Iterator<Table> tables, Schema surveyed, Set<String> given) {
    List<GrowingColumn> columns = columns(surveyed, given);
    while (tables.hasNext()) {
      Table rows = tables.next();
      for (int i = 0; i < rows.width(); i++) {
        observe(columns.get(i).codesIn(rows.schema().columns().get(i)), rows.column(i));
      }
    }
    return new Growth(columns);
  }

  void applyTo(List<GrowingColumn> columns, Schema surveyed) {
    for (int i = 0; i < columns.size(); i++) {
      Column known = surveyed.columns().get(i);
      List<String> all =
          Stream.concat(known.labels().stream(), Stream.of(labels[i])).distinct().toList();
      Column grown = known.isNumeric() ? known : Column.categorical(known.name(), all);
      observe(columns.get(i).codesIn(grown), examples[i]);
    }
  }

  @SuppressWarnings("ReturnValueIgnored") // A column grows by giving codes, which are not needed.
  private static void observe(DoubleUnaryOperator codes, double[] cells) {
    for (double cell : cells) {
      codes.applyAsDouble(cell);
    }
  }

  private static double[] examples(GrowingColumn grown) {
    int decimals = grown.widened(WHOLE).mostDecimals().orElse(Spelling.MAX_DECIMALS + 1);
    double ofType =
        switch (grown.column().type()) {
          case INTEGER -> 2;
          case REAL -> Double.MAX_VALUE;
          default -> 0;
        };
    double ofDecimals = Double.parseDouble("1e-" + decimals);
    return grown.column().isNumeric() ? new double[] {ofType, ofDecimals} : new double[0];
  }
}
