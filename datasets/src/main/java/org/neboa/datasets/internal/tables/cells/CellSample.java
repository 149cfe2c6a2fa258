package org.neboa.datasets.internal.tables.cells;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;

/**
 * The cells that decide how a column is read: its first different ones, and any later one that
 * {@link Outliers} picks. Each other row is counted under an example of its form.
 */
final class CellSample {
  /** A column with more forms than this is words, which are all listed anyway. */
  private static final int MOST_FORMS = 2000;

  final List<DistinctCell> cells = new ArrayList<>();
  final PackedLongs cellOfRow = new PackedLongs();

  /** The cells in the order of their first rows. */
  final List<DistinctCell> inOrder;

  final int rows;
  private final RawColumn raw;
  private final IntToLongFunction lines;
  private final HashIndex byHash = new HashIndex();

  /** For each form, the index plus 1 of its first cell, and that of its example. */
  private final int[] firsts;

  private final int[] examples;

  /** Every row is listed that has one of the {@code wanted} numbers. */
  CellSample(RawColumn raw, int rows, IntToLongFunction lines, int size, double[] wanted) {
    this.raw = raw;
    this.rows = rows;
    this.lines = lines;
    firsts = new int[raw.formCount()];
    examples = new int[raw.formCount()];
    cellOfRow.reserve(rows);
    int most = raw.formCount() > MOST_FORMS ? Integer.MAX_VALUE : size;
    int row = listUpTo(most);
    Outliers[] outliers = new Outliers[row < rows ? raw.formCount() : 0];
    sample(row, outliers, wanted);
    Arrays.stream(outliers)
        .filter(Objects::nonNull)
        .flatMapToInt(Outliers::extremeRows)
        .forEach(
            extreme -> {
              DistinctCell example = cells.get((int) cellOfRow.get(extreme));
              if (example.isExample && example.digits != raw.digits(extreme)) {
                example.count--;
                assign(extreme, listed(extreme));
              }
            });
    inOrder =
        row == rows
            ? cells
            : cells.stream().sorted(Comparator.comparingLong(cell -> cell.line)).toList();
  }

  private int listUpTo(int most) {
    int row = 0;
    for (; row < rows && cells.size() < most; row++) {
      assign(row, listed(row));
    }
    return row;
  }

  private void sample(int from, Outliers[] outliers, double[] wanted) {
    BitSet timeParts = new BitSet();
    for (int row = from; row < rows; row++) {
      int form = raw.formIndex(row);
      if (outliers[form] == null) {
        outliers[form] = new Outliers(raw.form(row), raw.digits(row), wanted, timeParts);
      }
      if (outliers[form].test(row, raw.digits(row))) {
        assign(row, listed(row));
      } else {
        examples[form] = examples[form] > 0 ? examples[form] : add(row, true) + 1;
        assign(row, examples[form] - 1);
      }
    }
  }

  private void assign(int row, int cell) {
    cellOfRow.set(row, cell);
    cells.get(cell).count++;
  }

  /** The index of the cell that has a row's very text. */
  private int listed(int row) {
    int form = raw.formIndex(row);
    long digits = raw.digits(row);
    if (firsts[form] == 0) {
      firsts[form] = add(row, false) + 1;
    }
    if (digits == 0 && cells.get(firsts[form] - 1).digits == 0) {
      return firsts[form] - 1;
    }
    long hash = digits * 1_000_003 + form;
    for (int skipped = 0; ; skipped++) {
      int index = byHash.find(hash, skipped);
      if (index < 0) {
        index = cells.get(firsts[form] - 1).digits == digits ? firsts[form] - 1 : add(row, false);
        byHash.add(hash, index);
        return index;
      }
      if (cells.get(index).digits == digits && cells.get(index).form.equals(raw.form(row))) {
        return index;
      }
    }
  }

  private int add(int row, boolean isExample) {
    cells.add(
        new DistinctCell(
            raw.form(row), raw.digits(row), lines.applyAsLong(row), cells.size(), isExample));
    return cells.size() - 1;
  }
}
