package org.neboa.datasets.internal.tables.cells;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The cells that decide how a column is read: its first different ones, and any later one that
 * {@link Outliers} picks. Each other row is counted under an example of its form.
 */
final class CellSample {
  /** A column with more forms than this is words, which are all listed anyway. */
  private static final int MOST_FORMS = 2000;

  final int rows;
  final boolean isComplete;
  final List<DistinctCell> cells = new ArrayList<>();

  /** The cells in the order of their first rows. */
  final List<DistinctCell> inOrder;

  // For each form, its first listed cell, and its example.
  final @Nullable DistinctCell[] firsts;
  final @Nullable DistinctCell[] examples;

  /** For each form that has several listed cells, their indices by their digits. */
  private final @Nullable LongIntMap[] listed;

  private final RawColumn raw;
  private final IntToLongFunction lines;

  /** Every row is listed that has one of the {@code wanted} numbers. */
  CellSample(RawColumn raw, int rows, IntToLongFunction lines, int size, double[] wanted) {
    this.raw = raw;
    this.rows = rows;
    this.lines = lines;
    firsts = new DistinctCell[raw.formCount()];
    examples = new DistinctCell[raw.formCount()];
    listed = new LongIntMap[raw.formCount()];
    int most = raw.formCount() > MOST_FORMS ? Integer.MAX_VALUE : size;
    int row = 0;
    for (; row < rows && cells.size() < most; row++) {
      list(row);
    }
    sample(row, wanted);
    isComplete = cells.stream().noneMatch(cell -> cell.isExample);
    Comparator<DistinctCell> byLine = Comparator.comparingLong(cell -> cell.line);
    inOrder = row == rows ? cells : cells.stream().sorted(byLine).toList();
  }

  /** The index of the listed cell with this form and digits, or -1. */
  int find(int form, long digits) {
    LongIntMap several = listed[form];
    if (several != null) {
      return several.get(digits);
    }
    DistinctCell only = firsts[form];
    return only != null && only.digits == digits ? only.index : -1;
  }

  private void sample(int from, double[] wanted) {
    BitSet timeParts = new BitSet();
    Outliers[] outliers = new Outliers[firsts.length];
    int[] counts = new int[firsts.length];
    for (int row = from; row < rows; row++) {
      int form = raw.formIndex(row);
      long digits = raw.digits(row);
      if (outliers[form] == null) {
        outliers[form] = new Outliers(raw.form(row), digits, wanted, timeParts);
      }
      if (outliers[form].test(row, digits)) {
        list(row);
      } else if (counts[form]++ == 0) {
        examples[form] = raw.form(row).hasDigits() ? add(row, true) : cells.get(index(row));
      }
    }
    for (int form = 0; form < counts.length; form++) {
      DistinctCell example = examples[form];
      if (example != null) {
        example.count += counts[form];
        for (int row : outliers[form].extremeRows()) {
          if (raw.digits(row) != example.digits && find(form, raw.digits(row)) < 0) {
            example.count--;
            list(row);
          }
        }
      }
    }
  }

  private void list(int row) {
    cells.get(index(row)).count++;
  }

  /** The index of the cell with a row's very text, which is added if it is new. */
  private int index(int row) {
    int form = raw.formIndex(row);
    int index = find(form, raw.digits(row));
    if (index >= 0) {
      return index;
    }
    DistinctCell cell = add(row, false);
    DistinctCell first = firsts[form];
    if (first == null) {
      firsts[form] = cell;
    } else {
      if (listed[form] == null) {
        listed[form] = new LongIntMap();
        listed[form].put(first.digits, first.index);
      }
      listed[form].put(cell.digits, cell.index);
    }
    return cell.index;
  }

  private DistinctCell add(int row, boolean isExample) {
    long line = lines.applyAsLong(row);
    cells.add(new DistinctCell(raw.form(row), raw.digits(row), line, cells.size(), isExample));
    return cells.get(cells.size() - 1);
  }
}
