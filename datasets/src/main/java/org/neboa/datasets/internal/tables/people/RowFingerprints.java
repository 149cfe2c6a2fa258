package org.neboa.datasets.internal.tables.people;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongToIntFunction;
import org.neboa.api.Fingerprints;
import org.neboa.api.Schema;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Hashes the cells of a file that a schema withholds, and those that tell its subjects apart. */
public final class RowFingerprints {
  private RowFingerprints() {}

  /** A later file may lack any of those columns. */
  public static Fingerprints of(TextRows rows, Schema schema) {
    Map<String, IntToDoubleFunction> withheld = new HashMap<>();
    for (Unmodelled column : schema.layout().unmodelled()) {
      find(column.name(), rows, schema)
          .ifPresent(text -> withheld.put(column.name(), hashes(List.of(text))));
    }
    List<String> names = schema.layout().subject();
    List<TextColumn> subject =
        names.stream().flatMap(name -> find(name, rows, schema).stream()).toList();
    boolean isWhole = !names.isEmpty() && subject.size() == names.size();
    Map<String, IntFunction<String>> texts = new HashMap<>();
    for (String name : schema.layout().sequence()) {
      find(name, rows, schema).ifPresent(text -> texts.put(name, texts(text)));
    }
    return new Fingerprints(
        isWhole ? Optional.of(hashes(subject)) : Optional.empty(),
        withheld,
        rows.layout().parts().map(part -> parts(rows, part)),
        texts,
        Optional.empty());
  }

  /** Keys are told apart by their whole text, since 1-11 is not 11-1. */
  private static IntFunction<String> texts(TextColumn column) {
    column.listAll();
    String[] all = new String[column.size()];
    Arrays.setAll(all, row -> column.at(row).isBlank() ? "" : column.at(row).label());
    return row -> all[row];
  }

  /** They are copied, so that a table does not keep its file's text on the heap. */
  private static IntToDoubleFunction parts(TextRows rows, LongToIntFunction part) {
    int[] all = new int[rows.size()];
    Arrays.setAll(all, row -> part.applyAsInt(rows.line(row)));
    return row -> all[row];
  }

  /** For each row, one hash of its cells in some columns; NaN if all are blank. */
  public static IntToDoubleFunction hashes(List<TextColumn> columns) {
    double[][] all = columns.stream().map(TextColumn::fingerprints).toArray(double[][]::new);
    return row -> {
      double hash = Double.NaN;
      for (double[] column : all) {
        if (Double.isNaN(hash)) {
          hash = column[row];
        } else if (!Double.isNaN(column[row])) {
          hash = (double) (Fingerprints.mixed((long) hash, column[row]) >>> 12);
        }
      }
      return hash;
    };
  }

  private static Optional<TextColumn> find(String name, TextRows rows, Schema schema) {
    List<String> header =
        rows.names().named() && schema.named() ? rows.names().names() : schema.fileNames();
    int index = Matching.byName(List.of(name), header)[0];
    boolean isThere = index != Matching.ABSENT && header.size() == rows.columns().size();
    return isThere ? Optional.of(rows.columns().get(index)) : Optional.empty();
  }
}
