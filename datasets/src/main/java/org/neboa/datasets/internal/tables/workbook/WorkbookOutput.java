package org.neboa.datasets.internal.tables.workbook;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.write.RowOutput;

/** Writes a workbook of one sheet. A value that Excel would change is written as text. */
public final class WorkbookOutput implements RowOutput {
  private static final int MAX_CELL_LENGTH = 32_767;
  private static final int MAX_DIGITS = 15;
  private static final int MAX_WIDTH = 60;
  private static final int ROWS_IN_MEMORY = 1000;
  private static final double MILLIS_PER_DAY = 86_400_000;

  // Excel's days count from DAY_ZERO, but are wrong before March 1900.
  private static final LocalDateTime DAY_ZERO = LocalDate.of(1899, 12, 30).atStartOfDay();
  private static final LocalDateTime EARLIEST = LocalDate.of(1900, 3, 1).atStartOfDay();

  /** Characters that XML cannot hold, and text that looks like the escape for one. */
  private static final Pattern ESCAPED =
      Pattern.compile("[\\x00-\\x08\\x0b-\\x1f\\ufffe\\uffff]|_(?=x\\p{XDigit}{4}_)");

  private final Worksheet sheet;
  private int written;

  private WorkbookOutput(Worksheet sheet) {
    this.sheet = sheet;
  }

  public static void write(OutputStream out, RowOutput.Content rows) throws IOException {
    Workbook workbook = new Workbook(CloseShieldOutputStream.wrap(out), "neboa", null);
    rows.writeTo(new WorkbookOutput(workbook.newWorksheet("rows")));
    workbook.finish();
  }

  @Override
  public void requireRoom(long rows) {
    if (Math.max(1, written) + rows > Worksheet.MAX_ROWS) {
      throw tooLarge();
    }
  }

  private static InputException tooLarge() {
    return new InputException(
        "a workbook holds at most %s rows under its header, and %s columns; write Parquet or CSV"
            .formatted(Worksheet.MAX_ROWS - 1, Worksheet.MAX_COLS));
  }

  @Override
  public void write(List<String> header, int rows, IntFunction<List<?>> row) throws IOException {
    requireRoom(rows);
    if (header.size() > Worksheet.MAX_COLS) {
      throw tooLarge();
    }
    if (written == 0) {
      writeHeader(header, IntStream.range(0, Math.min(rows, 100)).mapToObj(row).toList());
    }
    for (int r = 0; r < rows; r++) {
      List<Cell> cells = row.apply(r).stream().map(Cell::of).toList();
      for (int column = 0; column < cells.size(); column++) {
        write(cells.get(column), column);
      }
      // Readers skip an empty row.
      if (cells.stream().allMatch(Cell::isBlank)) {
        text(cells.get(0).text().isEmpty() ? "?" : cells.get(0).text(), 0);
      }
      if (++written % ROWS_IN_MEMORY == 0) {
        sheet.flush();
      }
    }
  }

  /** Each column is made wide enough for its first cells, since Excel shows a cut date as ####. */
  private void writeHeader(List<String> header, List<List<?>> firstRows) {
    for (int i = 0; i < header.size(); i++) {
      int width = header.get(i).length();
      for (List<?> cells : firstRows) {
        width = Math.max(width, Cell.of(cells.get(i)).plain().length());
      }
      sheet.width(i, Math.min(MAX_WIDTH, width + 3));
      text(header.get(i), i);
      sheet.style(0, i).bold().set();
    }
    sheet.freezePane(0, 1);
    written++;
  }

  private void write(Cell cell, int column) {
    if (cell.isBlank()) {
      return;
    }
    if (cell.type() == StoredType.BOOLEAN) {
      sheet.value(written, column, Boolean.valueOf(cell.plain()));
    } else if (cell.type().isFloat() && Double.isFinite(cell.number())) {
      sheet.value(written, column, cell.number());
      if (cell.type() == StoredType.PERCENT) {
        boolean hasDecimals = new BigDecimal(cell.plain()).scale() > 2;
        sheet.style(written, column).format(hasDecimals ? "0.00%" : "0%").set();
      }
    } else if (cell.type().isNumber()
        && !cell.type().isFloat()
        && new BigDecimal(cell.plain()).precision() <= MAX_DIGITS) {
      sheet.value(written, column, new BigDecimal(cell.plain()));
    } else if (cell.type().isTime() && cell.type() != StoredType.INSTANT) {
      time(cell, column);
    } else {
      text(cell.plain(), column);
    }
  }

  private void time(Cell cell, int column) {
    LocalDateTime time = cell.moment().toLocalDateTime();
    if (time.isBefore(EARLIEST) || !time.truncatedTo(ChronoUnit.MILLIS).equals(time)) {
      text(cell.plain(), column);
      return;
    }
    LocalDateTime zero = cell.type() == StoredType.TIME ? LocalDate.EPOCH.atStartOfDay() : DAY_ZERO;
    String clock = cell.plain().contains(".") ? "hh:mm:ss.000" : "hh:mm:ss";
    String format =
        switch (cell.type()) {
          case DATE -> "yyyy-mm-dd";
          case TIME -> clock;
          default -> "yyyy-mm-dd " + clock;
        };
    sheet.value(written, column, (double) zero.until(time, ChronoUnit.MILLIS) / MILLIS_PER_DAY);
    sheet.style(written, column).format(format).set();
  }

  private void text(String text, int column) {
    if (text.length() > MAX_CELL_LENGTH) {
      throw new InputException(
          "row %s, column %s: a workbook's cell holds at most %s characters; write Parquet or CSV"
              .formatted(written + 1, column + 1, MAX_CELL_LENGTH));
    }
    String escaped =
        ESCAPED.matcher(text).replaceAll(c -> "_x%04X_".formatted((int) c.group().charAt(0)));
    sheet.inlineString(written, column, escaped);
    // With the format Text, it also stays text when someone edits the cell.
    if (!text.isEmpty() && !Character.isLetter(text.charAt(0))) {
      sheet.style(written, column).format("@").set();
    }
  }
}
