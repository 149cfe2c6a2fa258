package org.neboa.datasets.internal.tables.workbook;

import static org.dhatim.fastexcel.reader.SheetVisibility.VISIBLE;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Sheet;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.StoredType;

/** The lines of one sheet, without its empty rows and any notes under its table. */
public final class SheetLines implements Iterator<Line>, Closeable {
  private static final int MAX_FOOTNOTES = 20;
  private static final int COVER_ROWS = 100;

  private final WorkbookParts parts;
  private final SheetRows rows;
  private final Consumer<String> notes;
  private final Queue<Line> ready = new ArrayDeque<>();

  /** Lone texts below a gap, which are footnotes unless the table goes on under them. */
  private final List<Line> held = new ArrayList<>();

  private long lastTableRow;
  private long widest;

  private SheetLines(WorkbookParts parts, Sheet sheet, SheetCells cells, Consumer<String> notes) {
    this.parts = parts;
    this.rows = guarded(() -> new SheetRows(parts.open(sheet.getId()), parts, cells));
    this.notes = notes;
  }

  /** Opens the sheet with this name or number, or else the first visible one that has a table. */
  public static SheetLines open(
      WorkbookArchive archive, Optional<String> wanted, Consumer<String> notes) throws IOException {
    WorkbookParts parts = new WorkbookParts(archive.file());
    try (ReadableWorkbook workbook = guarded(parts::load)) {
      SheetCells cells = guarded(() -> SheetCells.of(workbook, archive.isCalculated()));
      List<Sheet> all = workbook.getSheets().toList();
      List<Sheet> shown = all.stream().filter(own -> own.getVisibility() == VISIBLE).toList();
      List<Sheet> choices = wanted.isPresent() ? List.of(find(wanted.get(), all)) : shown;
      for (Sheet sheet : coversLast(choices, parts, cells)) {
        SheetLines lines = new SheetLines(parts, sheet, cells, notes);
        if (lines.hasNext()) {
          if (choices.size() > 1) {
            notes.accept(
                "Read the sheet %s; --sheet chooses among %s."
                    .formatted(Messages.quoted(name(sheet)), Messages.listed(names(choices))));
          }
          return lines;
        }
      }
      Optional<String> named = wanted.map(name -> "the sheet " + Messages.quoted(name));
      throw new BatchSource.EmptyException(named.orElse("every visible sheet") + " is empty");
    } catch (IOException | RuntimeException failure) {
      parts.close();
      throw failure;
    }
  }

  @Override
  public boolean hasNext() {
    for (boolean more = true; more && ready.isEmpty(); ) {
      Optional<Line> row = guarded(rows::next);
      row.ifPresent(this::take);
      more = row.isPresent();
    }
    if (ready.isEmpty() && !held.isEmpty()) {
      List<String> numbers = held.stream().map(line -> Long.toString(line.number())).toList();
      String word = numbers.size() == 1 ? "row " : "rows ";
      notes.accept("Skipped " + word + Messages.listed(numbers) + " as notes under the table.");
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
    parts.close();
  }

  /** Whether all the numbers in a row that has been read are formulas over their own columns. */
  public boolean isSummary(long row) {
    return rows.summaryRows.contains(row);
  }

  private void take(Line line) {
    long filled = line.filledCells();
    if (filled == 1 && isFootnote(line)) {
      held.add(line);
    } else if (filled > 0) {
      ready.addAll(held);
      held.clear();
      ready.add(line);
      lastTableRow = line.number();
      widest = Math.max(widest, filled);
    }
  }

  private boolean isFootnote(Line line) {
    int last = line.width() - 1;
    boolean isText = line.type(last) == StoredType.NONE && Cells.isWord(line.cell(last));
    return isText && widest > 1 && line.number() > lastTableRow + 1 && held.size() < MAX_FOOTNOTES;
  }

  /** Puts last the sheets that start with no two rows of several cells, such as a cover page. */
  private static List<Sheet> coversLast(List<Sheet> sheets, WorkbookParts parts, SheetCells cells) {
    for (Sheet sheet : sheets) {
      if (sheets.size() > 1 && new SheetLines(parts, sheet, cells, note -> {}).hasTable()) {
        return Stream.concat(Stream.of(sheet), sheets.stream()).toList();
      }
    }
    return sheets;
  }

  private boolean hasTable() {
    int wide = 0;
    for (int i = 0; i < COVER_ROWS && wide < 2 && hasNext(); i++) {
      wide += next().filledCells() > 1 ? 1 : 0;
    }
    return wide > 1;
  }

  /** As in Excel, letter case does not matter in a sheet's name. */
  private static Sheet find(String wanted, List<Sheet> all) {
    Predicate<Sheet> byName =
        sheet -> Matching.fold(name(sheet).strip()).equals(Matching.fold(wanted.strip()));
    Predicate<Sheet> byNumber = sheet -> wanted.equals(Integer.toString(sheet.getIndex() + 1));
    return Stream.concat(all.stream().filter(byName), all.stream().filter(byNumber))
        .findFirst()
        .orElseThrow(() -> new InputException(Messages.unknown("sheet", wanted, names(all))));
  }

  private static List<String> names(List<Sheet> sheets) {
    return sheets.stream().map(SheetLines::name).toList();
  }

  private static String name(Sheet sheet) {
    return String.valueOf(sheet.getName());
  }

  /** XML that is not as expected gives all kinds of exceptions. */
  private static <T> T guarded(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception failure) {
      String problem =
          "the workbook is damaged, or in the strict form of .xlsx; save it again as an ordinary one";
      throw new UncheckedIOException(new IOException(problem, failure));
    }
  }
}
