package org.neboa.datasets.internal.tables;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.CellException;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;

/**
 * A table together with its file's cells as they were written, so that they can be written back.
 */
public final class TableText {
  private final Sheet sheet;
  private final Table table;
  private final List<ParsedColumn> parsed;
  private final OptionalDouble threshold;

  private final int block;

  TableText(
      Sheet sheet, Schema schema, List<ParsedColumn> parsed, OptionalDouble threshold, int block) {
    this.block = block;
    this.sheet = sheet;
    this.parsed = parsed;
    this.threshold = threshold;
    Table.Builder builder = new Table.Builder(schema, sheet.rows());
    double[] values = new double[parsed.size()];
    for (int row = 0; row < sheet.rows(); row++) {
      for (int column = 0; column < values.length; column++) {
        values[column] = parsed.get(column).at(row);
      }
      builder.add(values);
    }
    this.table = builder.build();
  }

  public Table table() {
    return table;
  }

  /** How many blocks of the file came before these rows. */
  public int block() {
    return block;
  }

  /** A fault that may count rows from the start of this block. */
  public InputException placed(InputException fault) {
    return block == 0 ? fault : fault.at("in the rows from line " + sheet.line(0));
  }

  /** A fault in a cell of the table, at its line and column in the file. */
  public InputException locate(CellException fault) {
    int column = table.schema().names().indexOf(fault.column());
    return column < 0
        ? fault
        : parsed.get(column).text.fault(sheet.line(fault.row()), fault.problem());
  }

  /** The names of all the file's columns, the ignored ones too. */
  public List<String> header() {
    return sheet.allColumns().stream().map(TextColumn::name).toList();
  }

  /**
   * Each row's cells as written, except that the table's numbers are spelled with decimal points.
   */
  public IntFunction<List<String>> plainRows() {
    return rows(
        (own, row) -> {
          TextColumn.Entry entry = own.text.at(row);
          boolean respelled = own.column.isNumeric() && !entry.isBlank && entry.text.contains(",");
          return respelled ? Messages.number(entry.numeral.value(own.decimal)) : entry.text;
        });
  }

  /** The file's separator, or a comma in place of spaces, among which a blank could not stand. */
  public char separator() {
    return sheet.separator() == ' ' ? ',' : sheet.separator();
  }

  /**
   * Writes the file again, with each blank taken from the column of that name in {@code filled}.
   */
  public void writeFilled(Table filled, CsvOutput out) throws IOException {
    Map<String, Integer> places = new HashMap<>();
    filled.schema().names().forEach(name -> places.put(name, places.size()));
    IntFunction<List<String>> rows =
        rows(
            (own, row) -> {
              int place = requireNonNull(places.get(own.column.name()));
              return own.text.at(row).isBlank
                  ? spell(filled.schema().columns().get(place), filled.get(row, place), own.decimal)
                  : own.text.at(row).text;
            });
    if (sheet.names().named() && block == 0) {
      out.line(header());
    }
    IntStream.range(0, sheet.rows()).mapToObj(rows).forEach(out::line);
    out.flush();
  }

  private IntFunction<List<String>> rows(BiFunction<ParsedColumn, Integer, String> cell) {
    Map<TextColumn, ParsedColumn> modelled =
        parsed.stream().collect(Collectors.toMap(own -> own.text, own -> own));
    return row ->
        sheet.allColumns().stream()
            .map(
                text ->
                    modelled.containsKey(text)
                        ? cell.apply(modelled.get(text), row)
                        : text.at(row).text)
            .toList();
  }

  /** Among grey levels, a bit is written as a level that reads back as that bit. */
  private String spell(Column column, double value, char decimal) {
    if (!column.isNumeric()) {
      return column.spell(value);
    }
    double level = threshold.orElse(1);
    double number = column.hasStates() ? (value == 1 ? level : level > 0 ? 0 : level - 1) : value;
    return Messages.number(number).replace('.', decimal);
  }
}
