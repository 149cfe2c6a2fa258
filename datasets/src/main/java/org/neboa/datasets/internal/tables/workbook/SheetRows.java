package org.neboa.datasets.internal.tables.workbook;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;

/**
 * Walks a sheet's rows. The library's own walk refuses dates in ISO 8601, fails to rewrite some
 * shared formulas, and searches every array formula for every cell.
 */
final class SheetRows {
  /** Every row of a sheet has this many cells, although the file leaves out the empty ones. */
  private static final int WIDTH = 16_384;

  /** A function of a range in one column, or the subtotal of a column of a named table. */
  private static final Pattern SUMMARY =
      Pattern.compile(
          "(?:SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|SUBTOTAL)\\((?:\\d+,)?([A-Z]+)\\d+:\\1\\d+\\)|SUBTOTAL\\(\\d+,\\w*\\[[^\\[\\]@]+]\\)");

  private final XMLStreamReader xml;
  private final WorkbookParts parts;
  private final SheetCells meanings;

  /** The shared formulas that are summaries. Only the first cell of each spells it out. */
  private final Set<String> sharedSummaries = new HashSet<>();

  /** For each column, the last row that an array formula fills. */
  private final Map<Integer, Integer> arrayEnds = new HashMap<>();

  /** The rows so far that have numbers, all of which are formulas over their own columns. */
  final Set<Long> summaryRows = new HashSet<>();

  private long number;
  private boolean ended;
  private int summaries;

  SheetRows(XMLStreamReader xml, WorkbookParts parts, SheetCells meanings)
      throws XMLStreamException {
    this.xml = xml;
    this.parts = parts;
    this.meanings = meanings;
    xml.nextTag();
    // The sheet of a chart has no cells.
    ended = !WorkbookParts.goTo(xml, "sheetData", xml.getLocalName());
  }

  Optional<Line> next() throws XMLStreamException {
    ended = ended || !WorkbookParts.goTo(xml, "row", "sheetData");
    if (ended) {
      return Optional.empty();
    }
    number = Math.max(number + 1, Long.parseLong(attribute("r", "0")));
    summaries = 0;
    List<Cell> cells = new ArrayList<>();
    for (int column = 0; WorkbookParts.goTo(xml, "c", "row"); column++) {
      String address = attribute("r", "");
      column = address.isEmpty() ? column : new CellAddress(address).getColumn();
      Objects.checkIndex(column, WIDTH);
      while (cells.size() <= column) {
        cells.add(Cell.BLANK);
      }
      cells.set(column, cell(column));
    }
    Predicate<Cell> isNumber =
        cell -> cell.type().isNumber() || cell.equals(SheetCells.UNCALCULATED);
    if (summaries > 0 && cells.stream().filter(isNumber).count() <= summaries) {
      summaryRows.add(number);
    }
    return Optional.of(Line.of(number, cells.toArray(Cell[]::new), WIDTH));
  }

  private Cell cell(int column) throws XMLStreamException {
    String type = attribute("t", "n");
    int style = Integer.parseInt(attribute("s", "0"));
    boolean isFormula = number <= arrayEnds.getOrDefault(column, 0);
    String value = null;
    while (WorkbookParts.nextIn(xml, "c")) {
      switch (xml.getLocalName()) {
        case "v" -> value = xml.getElementText();
        case "is" -> value = WorkbookParts.text(xml);
        case "f" -> {
          isFormula = true;
          readFormula(column);
        }
        default -> {}
      }
    }
    boolean isShared = type.equals("s") && value != null && !value.isEmpty();
    return meanings.of(
        type, isShared ? parts.texts.get(Integer.parseInt(value)) : value, style, isFormula);
  }

  private void readFormula(int column) throws XMLStreamException {
    String shared = attribute("si", "");
    if (attribute("t", "").equals("array") && !attribute("ref", "").isEmpty()) {
      CellRangeAddress range = CellRangeAddress.valueOf(attribute("ref", ""));
      for (int i = column; i <= Math.min(WIDTH, range.getLastColumn()); i++) {
        arrayEnds.put(i, range.getLastRow() + 1);
      }
    }
    Matcher summary = SUMMARY.matcher(xml.getElementText().replace("$", "").replace(" ", ""));
    String own = CellAddress.convertNumToColString(column);
    boolean isOwn = summary.matches() && requireNonNullElse(summary.group(1), own).equals(own);
    if (isOwn || sharedSummaries.contains(shared)) {
      summaries++;
      if (!shared.isEmpty()) {
        sharedSummaries.add(shared);
      }
    }
  }

  private String attribute(String name, String otherwise) {
    return requireNonNullElse(xml.getAttributeValue(null, name), otherwise);
  }
}
