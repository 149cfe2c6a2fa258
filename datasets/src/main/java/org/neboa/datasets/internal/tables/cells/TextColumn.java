package org.neboa.datasets.internal.tables.cells;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** One column's text: its distinct cells, and an index into them for each row. */
public final class TextColumn {
  /** A distinct cell, with the first line that has it. */
  public static final class DistinctCell {
    public final String text;
    public final ParsedNumber number;
    public final StoredType type;
    public final long line;

    /** A currency or percent sign in its text, or a currency in its format; or the empty string. */
    public final String unit;

    private boolean isBlank;
    private boolean isBlankCode;
    private int count;

    private DistinctCell(String text, StoredType type, String currency, long line) {
      this.text = text;
      this.type = type;
      this.isBlank = Cells.isBlank(text);
      this.number =
          type.isNumber() && !isBlank
              ? ParsedNumber.withEitherMark(new Cell(type, text).number())
              : ParsedNumber.of(text);
      this.line = line;
      this.unit = currency.isEmpty() ? number.unit() : currency;
    }

    public boolean isBlank() {
      return isBlank;
    }

    /** Whether it is blank by {@link TextColumn#takeAsBlanks}. */
    public boolean isBlankCode() {
      return isBlankCode;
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
  private final int position;
  private final boolean named;
  private final LongFunction<String> places;
  private final List<DistinctCell> distinct = new ArrayList<>();
  private final TextIndex indices = new TextIndex(index -> distinct.get(index).text);

  /** A benchmark has tens of millions of cells, so the indices are bytes while they fit. */
  private byte[] byteIndices = new byte[16];

  private int[] intIndices = new int[0];
  private int rows;
  private @Nullable DoubleSupplier distinctShare;

  /** Messages give the column's position, its name if it is {@code named}, and a line's place. */
  TextColumn(String name, int position, boolean named, LongFunction<String> places) {
    this.name = name;
    this.position = position;
    this.named = named;
    this.places = places;
  }

  void add(Line line, int column) {
    String text = line.cell(column);
    int index = indices.numberOf(text);
    if (index == distinct.size()) {
      addDistinct(text, line.type(column), line.currency(column), line.number());
    }
    distinct.get(index).count++;
    if (distinct.size() > MAX_BYTE_INDICES) {
      intIndices =
          rows < intIndices.length ? intIndices : Arrays.copyOf(intIndices, rows + rows / 2);
      intIndices[rows++] = index;
    } else {
      byteIndices =
          rows < byteIndices.length ? byteIndices : Arrays.copyOf(byteIndices, rows + rows / 2);
      byteIndices[rows++] = (byte) index;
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

  /** For some of a file's rows: the number of different values for each filled cell of them all. */
  public void setDistinctShare(DoubleSupplier ofFile) {
    distinctShare = ofFile;
  }

  /** How many of the filled cells would differ, if they repeated as those of the whole file do. */
  public long variety() {
    return distinctShare == null
        ? filled().count()
        : Math.round(distinctShare.getAsDouble() * (double) count(cell -> true));
  }

  /** Whether some cell is filled, and the file gives all such cells a type that passes a test. */
  public boolean isStoredAs(Predicate<StoredType> test) {
    return filled().findAny().isPresent() && filled().allMatch(cell -> test.test(cell.type));
  }

  /** Takes markers such as NA as labels if they pass a test. An empty cell and ? stay blank. */
  public void takeMarkersAsLabels(Predicate<DistinctCell> test) {
    for (DistinctCell cell : distinct) {
      cell.isBlank =
          cell.isBlank && (cell.isBlankCode || cell.text.length() < 2 || !test.test(cell));
    }
  }

  /** Takes the cells that pass a test as blanks for good. */
  public void takeAsBlanks(Predicate<DistinctCell> test) {
    for (DistinctCell cell : distinct) {
      cell.isBlankCode |= test.test(cell);
      cell.isBlank |= cell.isBlankCode;
    }
  }

  /** Refuses a column that has a cell with no value of its own, such as a list. */
  public void requireReadable(String advice) {
    for (DistinctCell cell : distinct) {
      if (cell.type == StoredType.UNREADABLE) {
        throw error(cell.line, cell.text + advice);
      }
    }
  }

  public String place(long line) {
    return places.apply(line);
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
    String column = "column " + (position + 1) + (named ? " (" + Messages.quoted(name) + ")" : "");
    return new InputException(place(line) + ", " + column + ": " + problem);
  }

  /** An error at the cell's first line, in which the problem follows the quoted cell. */
  public InputException error(DistinctCell cell, String problem) {
    return error(cell.line, Messages.quoted(cell.text) + " " + problem);
  }

  private void addDistinct(String text, StoredType type, String currency, long line) {
    if (type == StoredType.NONE && Cells.isMisdecoded(text)) {
      throw error(line, Cells.MISDECODED);
    }
    if (distinct.size() == MAX_BYTE_INDICES) {
      intIndices = IntStream.range(0, rows).map(this::indexAt).toArray();
      byteIndices = new byte[0];
    }
    distinct.add(new DistinctCell(text, type, currency, line));
  }
}
