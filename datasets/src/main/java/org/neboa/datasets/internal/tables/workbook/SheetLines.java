package org.neboa.datasets.internal.tables.workbook;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.StoredType;

/** The lines of one sheet, without its empty rows, its totals and any notes under its table. */
public final class SheetLines implements Iterator<Line>, Closeable {
  /** Every row of a sheet has this many cells, although the file leaves out the empty ones. */
  private static final int WIDTH = 16_384;

  private static final int MAX_FOOTNOTES = 20;
  private static final int COVER_ROWS = 100;

  private final ReadableWorkbook workbook;
  private final Iterator<Row> rows;
  private final SheetCells cells;
  private final Consumer<String> notes;
  private final SummaryRows summaries = new SummaryRows();
  private final Queue<Line> ready = new ArrayDeque<>();

  /** Lone texts below a gap, which are footnotes unless the table goes on under them. */
  private final List<Line> held = new ArrayList<>();

  private final List<String> totals = new ArrayList<>();
  private long rowNumber;
  private long lastTableRow;
  private long widest;

  private SheetLines(
      ReadableWorkbook workbook, Sheet sheet, boolean isCalculated, Consumer<String> notes)
      throws IOException {
    this.workbook = workbook;
    this.rows = sheet.openStream().iterator();
    this.cells = new SheetCells(workbook.isDate1904(), isCalculated, new HashMap<>());
    this.notes = notes;
  }

  /** Opens the sheet with this name or number, or else the first visible one that has a table. */
  public static SheetLines open(
      WorkbookArchive archive, Optional<String> wanted, Consumer<String> notes) throws IOException {
    ReadableWorkbook workbook =
        guarded(
            () -> new ReadableWorkbook(archive.file().toFile(), new ReadingOptions(true, false)));
    try {
      List<Sheet> all = workbook.getSheets().toList();
      List<Sheet> choices =
          wanted
              .map(name -> List.of(find(name, all)))
              .orElseGet(
                  () ->
                      all.stream()
                          .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
                          .toList());
      for (Sheet sheet : coversLast(choices)) {
        SheetLines lines =
            guarded(() -> new SheetLines(workbook, sheet, archive.isCalculated(), notes));
        if (lines.hasNext()) {
          if (choices.size() > 1) {
            notes.accept(
                "Read the sheet %s; --sheet chooses among %s."
                    .formatted(Messages.quoted(name(sheet)), Messages.listed(names(choices))));
          }
          return lines;
        }
      }
      throw new RowSource.EmptyException(
          wanted.map(name -> "the sheet " + Messages.quoted(name)).orElse("every visible sheet")
              + " is empty");
    } catch (IOException | RuntimeException failure) {
      workbook.close();
      throw failure;
    }
  }

  @Override
  public boolean hasNext() {
    try {
      while (ready.isEmpty() && guarded(rows::hasNext)) {
        take(rows.next());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    if (ready.isEmpty()) {
      report("as totals", totals);
      report(
          "as notes under the table",
          held.stream().map(line -> Long.toString(line.number())).toList());
    }
    return !ready.isEmpty();
  }

  @Override
  public Line next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }

  private void take(Row row) {
    rowNumber = Math.max(rowNumber + 1, row.getRowNum());
    Cell[] values = row.stream().map(cells::of).toArray(Cell[]::new);
    Line line = Line.of(rowNumber, values, WIDTH);
    long filled = line.filledCells();
    if (hasSummaryFormula(row) || summaries.isTypedTotal(line)) {
      totals.add(Long.toString(rowNumber));
    } else if (filled == 1 && isFootnote(line)) {
      held.add(line);
    } else if (filled > 0) {
      ready.addAll(held);
      held.clear();
      ready.add(line);
      lastTableRow = rowNumber;
      widest = Math.max(widest, filled);
    }
  }

  private boolean isFootnote(Line line) {
    int last = line.width() - 1;
    boolean isText = line.type(last) == StoredType.NONE && Cells.isWord(line.cell(last));
    return isText && widest > 1 && rowNumber > lastTableRow + 1 && held.size() < MAX_FOOTNOTES;
  }

  private boolean hasSummaryFormula(Row row) {
    return row.stream()
        .filter(cell -> cell != null && cell.getFormula() != null)
        .anyMatch(
            cell ->
                SummaryRows.summarisesColumn(
                    cell.getFormula(),
                    CellAddress.convertNumToColString(cell.getColumnIndex()),
                    rowNumber));
  }

  private void report(String reason, List<String> numbers) {
    if (!numbers.isEmpty()) {
      notes.accept(
          "Skipped %s %s %s."
              .formatted(numbers.size() == 1 ? "row" : "rows", Messages.listed(numbers), reason));
    }
  }

  /** Puts last the sheets that start with no two rows of several cells, such as a cover page. */
  private static List<Sheet> coversLast(List<Sheet> sheets) throws IOException {
    List<Sheet> tables = new ArrayList<>();
    for (Sheet sheet : sheets) {
      if (sheets.size() == 1 || guarded(() -> hasTable(sheet))) {
        tables.add(sheet);
        break;
      }
    }
    return Stream.concat(tables.stream(), sheets.stream()).toList();
  }

  private static boolean hasTable(Sheet sheet) throws IOException {
    try (Stream<Row> rows = sheet.openStream()) {
      return rows.limit(COVER_ROWS)
              .filter(
                  row ->
                      row.stream().filter(cell -> cell != null && cell.getValue() != null).count()
                          > 1)
              .count()
          > 1;
    }
  }

  /** As in Excel, letter case does not matter in a sheet's name. */
  private static Sheet find(String wanted, List<Sheet> all) {
    return all.stream()
        .filter(sheet -> Cells.fold(name(sheet).strip()).equals(Cells.fold(wanted.strip())))
        .findFirst()
        .or(
            () ->
                all.stream()
                    .filter(sheet -> wanted.equals(Integer.toString(sheet.getIndex() + 1)))
                    .findFirst())
        .orElseThrow(() -> new InputException(Messages.unknown("sheet", wanted, names(all))));
  }

  private static List<String> names(List<Sheet> sheets) {
    return sheets.stream().map(SheetLines::name).toList();
  }

  private static String name(Sheet sheet) {
    return String.valueOf(sheet.getName());
  }

  /** The library throws all kinds of exceptions at XML that it does not expect. */
  private static <T> T guarded(FileErrors.Reading<T> work) throws IOException {
    try {
      return work.get();
    } catch (RuntimeException | IOException failure) {
      throw new IOException(
          "the workbook is damaged, or in the strict form of .xlsx; save it again as an ordinary one",
          failure);
    }
  }
}
