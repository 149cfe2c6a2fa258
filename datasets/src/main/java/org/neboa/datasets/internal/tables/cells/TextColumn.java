package org.neboa.datasets.internal.tables.cells;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** One column's text: its distinct cells, and an index into them for each row. */
public final class TextColumn {
  /** A distinct cell, with the first line that has it. */
  public static final class DistinctCell {
    public final String text;
    public final ParsedNumber number;
    public final boolean isBlank;
    public final long line;
    private final int index;
    private int count;

    private DistinctCell(String text, long line, int index) {
      this.text = text;
      this.isBlank = Cells.isBlank(text);
      this.number = ParsedNumber.of(text);
      this.line = line;
      this.index = index;
    }

    /** How many rows have it. */
    public int count() {
      return count;
    }

    public String label() {
      return Cells.toLabel(text);
    }
  }

  private static final int MAX_BYTE_INDICES = 256;

  private final String name;
  private final String place;
  private final Map<String, DistinctCell> byText = new HashMap<>();
  private final List<DistinctCell> distinct = new ArrayList<>();

  /** A benchmark has tens of millions of cells, so the indices are bytes while they fit. */
  private byte[] byteIndices = new byte[16];

  private int[] intIndices = new int[0];
  private int rows;

  /** Error messages refer to the column as {@code place}. */
  TextColumn(String name, String place) {
    this.name = name;
    this.place = place;
  }

  void add(String text, long line) {
    DistinctCell cell = byText.get(text);
    if (cell == null) {
      cell = newCell(text, line);
    }
    cell.count++;
    if (distinct.size() > MAX_BYTE_INDICES) {
      intIndices =
          rows < intIndices.length ? intIndices : Arrays.copyOf(intIndices, rows + rows / 2);
      intIndices[rows++] = cell.index;
    } else {
      byteIndices =
          rows < byteIndices.length ? byteIndices : Arrays.copyOf(byteIndices, rows + rows / 2);
      byteIndices[rows++] = (byte) cell.index;
    }
  }

  public String name() {
    return name;
  }

  /** The distinct cells, in order of first appearance. */
  public List<DistinctCell> distinct() {
    return distinct;
  }

  /** The distinct cells that are not blank. */
  public Stream<DistinctCell> filled() {
    return distinct.stream().filter(cell -> !cell.isBlank);
  }

  /** How many cells are not blank and pass a test. */
  public long count(Predicate<DistinctCell> test) {
    return filled().filter(test).mapToLong(cell -> cell.count).sum();
  }

  public int indexAt(int row) {
    return distinct.size() > MAX_BYTE_INDICES
        ? intIndices[row]
        : Byte.toUnsignedInt(byteIndices[row]);
  }

  public DistinctCell at(int row) {
    return distinct.get(indexAt(row));
  }

  public InputException error(long line, String problem) {
    return new InputException("line " + line + ", " + place + ": " + problem);
  }

  /** An error at the cell's first line, in which the problem follows the quoted cell. */
  public InputException error(DistinctCell cell, String problem) {
    return error(cell.line, Messages.quoted(cell.text) + " " + problem);
  }

  private DistinctCell newCell(String text, long line) {
    if (Cells.isMisdecoded(text)) {
      throw error(line, Cells.MISDECODED);
    }
    if (distinct.size() == MAX_BYTE_INDICES) {
      intIndices = IntStream.range(0, rows).map(this::indexAt).toArray();
      byteIndices = new byte[0];
    }
    DistinctCell cell = new DistinctCell(text, line, distinct.size());
    distinct.add(cell);
    byText.put(text, cell);
    return cell;
  }
}
