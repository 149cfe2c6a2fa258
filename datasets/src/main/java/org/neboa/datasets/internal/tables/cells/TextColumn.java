package org.neboa.datasets.internal.tables.cells;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Fingerprints;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/**
 * One column of a block, seen as its different cells. Until {@link #listAll} is called, a column
 * with many gives only a {@link CellSample} of them, which reads numbers and times as all would.
 */
public final class TextColumn {
  /** Fills an array with the values of the rows from one on. */
  public interface Values extends ObjIntConsumer<double[]> {}

  private final TextRows rows;
  private final String name;
  private final int position;
  private final RawColumn raw = new RawColumn();

  /** What has been decided about blanks, in order. It holds for any cell that is listed later. */
  private final List<Consumer<DistinctCell>> rulings = new ArrayList<>();

  private double[] wanted = {};
  private int sampleSize;
  private @Nullable CellSample sample;
  private @Nullable DoubleSupplier distinctShare;
  private double @Nullable [] fingerprints;

  TextColumn(TextRows rows, String name, int position, int sampleSize) {
    this.rows = rows;
    this.name = name;
    this.position = position;
    this.sampleSize = sampleSize;
  }

  public int size() {
    return rows.size();
  }

  public String name() {
    return name;
  }

  /** For a reader to fill, before anything is asked of this column. */
  public RawColumn raw() {
    return raw;
  }

  /** The different cells, in order of first appearance. */
  public List<DistinctCell> distinct() {
    return sample().inOrder;
  }

  /** The different cells that are not blank. */
  public Stream<DistinctCell> filled() {
    return distinct().stream().filter(cell -> !cell.isBlank);
  }

  /** Whether every cell that is not blank passes a test. */
  public boolean all(Predicate<DistinctCell> test) {
    return filled().allMatch(test);
  }

  public boolean any(Predicate<DistinctCell> test) {
    return filled().anyMatch(test);
  }

  public boolean isEmpty() {
    return filled().findAny().isEmpty();
  }

  /** From now on every different cell is listed, as labels and identifiers need. */
  public TextColumn listAll() {
    sampleSize = Integer.MAX_VALUE;
    sample = sample == null || isSampled() ? null : sample;
    return this;
  }

  /** From now on every cell with this number is listed. */
  public void list(double number) {
    if (!ArrayUtils.contains(wanted, number)) {
      wanted = ArrayUtils.add(wanted, number);
      sample = sample == null || isSampled() ? null : sample;
    }
  }

  public boolean isSampled() {
    return !sample().isComplete;
  }

  /** How many cells are not blank and pass a test, which must not depend on their digits. */
  public long count(Predicate<DistinctCell> test) {
    return filled().filter(test).mapToLong(cell -> cell.count).sum();
  }

  /** How many cells are not blank. */
  public long count() {
    return count(cell -> true);
  }

  /** For some of a file's rows: the number of different values for each filled cell of them all. */
  public void setDistinctShare(DoubleSupplier ofFile) {
    distinctShare = ofFile;
  }

  /** How many of the filled cells would differ, if they repeated as those of the whole file do. */
  public long variety() {
    return distinctShare == null
        ? listAll().filled().count()
        : Math.round(distinctShare.getAsDouble() * (double) count());
  }

  /** Whether some cell is filled, and the file gives all such cells a type that passes a test. */
  public boolean isStoredAs(Predicate<StoredType> test) {
    return !isEmpty() && all(cell -> test.test(cell.type));
  }

  /** Takes markers such as NA as labels if they pass a test. An empty cell and ? stay blank. */
  public void takeMarkersAsLabels(Predicate<DistinctCell> test) {
    Predicate<DistinctCell> mayBe = cell -> !cell.isBlankCode && cell.text.length() > 1;
    rule(cell -> cell.isBlank = cell.isBlank && !mayBe.and(test).test(cell));
  }

  /** Takes the cells that pass a test as blanks for good. All their rows must be listed. */
  public void takeAsBlanks(Predicate<DistinctCell> test) {
    rule(cell -> cell.isBlankCode |= test.test(cell));
    rule(cell -> cell.isBlank |= cell.isBlankCode);
  }

  /** Refuses a column that has a cell with no value of its own, such as a list. */
  public void requireReadable(String advice) {
    for (DistinctCell cell : distinct()) {
      if (cell.type == StoredType.UNREADABLE && !cell.isBlankCode) {
        throw error(cell.line, cell.text + advice);
      }
    }
  }

  /** The {@link DistinctCell#index} of a row's cell if that is listed, or else of its example. */
  public int indexAt(int row) {
    int form = raw.formIndex(row);
    int index = sample().find(form, raw.digits(row));
    return index >= 0 ? index : requireNonNull(sample().examples[form]).index;
  }

  /** A row's own cell. If it is not listed, it is made anew and has the index -1. */
  public DistinctCell at(int row) {
    DistinctCell cell = sample().cells.get(indexAt(row));
    return cell.isExample
        ? new DistinctCell(cell.form, raw.digits(row), rows.line(row), -1, false)
        : cell;
  }

  /** The rows' values, or NaN for a blank. This lists all the cells. */
  public Values values(ToDoubleFunction<DistinctCell> value) {
    return listAll().values(value, example -> digits -> Double.NaN);
  }

  /** The same from a sample. For an example, {@code parser} gives its form's values by digits. */
  public Values values(
      ToDoubleFunction<DistinctCell> value, Function<DistinctCell, LongToDoubleFunction> parser) {
    CellSample own = sample();
    double[] ofCell = new double[own.cells.size()];
    @Nullable LongToDoubleFunction[] parsers = new LongToDoubleFunction[own.examples.length];
    for (DistinctCell cell : own.inOrder) {
      ofCell[cell.index] = cell.isBlank ? Double.NaN : value.applyAsDouble(cell);
      if (cell.isExample) {
        parsers[raw.indexOf(cell.form)] = parser.apply(cell);
      }
    }
    boolean hasCodes = own.cells.stream().anyMatch(cell -> cell.isBlank && cell.form.hasDigits());
    return (into, first) -> {
      for (int i = 0; i < into.length; i++) {
        int form = raw.formIndex(first + i);
        long digits = raw.digits(first + i);
        LongToDoubleFunction parse = parsers[form];
        int cell = parse == null || hasCodes ? own.find(form, digits) : -1;
        into[i] = cell >= 0 ? ofCell[cell] : requireNonNull(parse).applyAsDouble(digits);
      }
    };
  }

  /** The rows' numbers with a decimal mark, or NaN for a blank. */
  public Values numbers(char decimal) {
    if (any(cell -> cell.form.rule == Form.Rule.PARSED)
        || distinct().stream().anyMatch(cell -> cell.isBlank && cell.number.isNumber())) {
      return values(
          cell -> cell.number.value(decimal), cell -> digits -> cell.form.number(digits, decimal));
    }
    return (into, first) -> {
      for (int i = 0; i < into.length; i++) {
        into[i] = raw.number(first + i, decimal);
      }
    };
  }

  /** Each row's hash by {@link Fingerprints#of(String)}, or NaN for a blank. */
  public double[] fingerprints() {
    if (fingerprints == null) {
      fingerprints = new double[rows.size()];
      Function<DistinctCell, LongToDoubleFunction> parser =
          cell -> digits -> Fingerprints.of(Cells.toLabel(cell.form.text(digits)));
      values(cell -> Fingerprints.of(cell.label()), parser).accept(fingerprints, 0);
    }
    return fingerprints;
  }

  public String place(long line) {
    return rows.layout().places().apply(line);
  }

  public InputException error(long line, String problem) {
    String named = rows.names().named() ? " (" + Messages.quoted(name) + ")" : "";
    return new InputException(place(line) + ", column " + (position + 1) + named + ": " + problem);
  }

  /** An error at the cell's first line, in which the problem follows the quoted cell. */
  public InputException error(DistinctCell cell, String problem) {
    return error(cell.line, Messages.quoted(cell.text) + " " + problem);
  }

  private void rule(Consumer<DistinctCell> ruling) {
    rulings.add(ruling);
    if (sample != null) {
      sample.cells.forEach(ruling);
    }
  }

  private CellSample sample() {
    if (sample == null || sample.rows != rows.size()) {
      sample = new CellSample(raw, rows.size(), rows::line, sampleSize, wanted);
      rulings.forEach(sample.cells::forEach);
    }
    return sample;
  }
}
