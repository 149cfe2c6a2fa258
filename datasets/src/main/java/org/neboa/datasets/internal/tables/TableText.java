package org.neboa.datasets.internal.tables;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.CellException;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.columns.ParsedColumn;
import org.neboa.datasets.internal.tables.columns.Parsers;
import org.neboa.datasets.internal.tables.people.RowFingerprints;
import org.neboa.datasets.internal.tables.write.RowOutput;

/** A table together with its cells' original text, so that they can be written back unchanged. */
public record TableText(Table table, TextRows rows, Parsers.Parsed parsed, boolean isFirstBlock) {
  static TableText of(TextRows rows, Parsers.Parsed parsed, boolean isFirstBlock) {
    List<TextColumn.Values> values = parsed.columns().stream().map(ParsedColumn::values).toList();
    Schema schema = parsed.schema();
    Table table = Table.ofColumns(schema, rows.size(), values);
    return new TableText(table.with(RowFingerprints.of(rows, schema)), rows, parsed, isFirstBlock);
  }

  /** Adds this block's first line to an error, whose row numbers may count from there. */
  public InputException locateBlock(InputException error) {
    return isFirstBlock ? error : error.at("in the rows from " + rows.place(0));
  }

  /** Restates an error in a table's cell with the line and column that it has in the file. */
  public InputException locate(CellException error) {
    int column = table.schema().names().indexOf(error.column());
    TextColumn text = column < 0 ? null : parsed.columns().get(column).text();
    return text == null ? error : text.error(rows.line(error.row()), error.problem());
  }

  /** The names of all the file's columns, the ignored ones too. */
  public List<String> header() {
    return rows.allColumns().stream().map(TextColumn::name).toList();
  }

  /** The names that the file gives its columns of data; none if it has no header. */
  public List<String> names() {
    return rows.names().named() ? rows.names().names() : List.of();
  }

  /** Each row's cells as written, except that the table's numbers lose their commas. */
  public IntFunction<List<Cell>> plainRows() {
    return cells(ParsedColumn::plain);
  }

  /** The types that pandas gave the columns, for {@link RowOutput#keep}. */
  public Map<String, String> dtypes() {
    return rows.layout().dtypes();
  }

  /** The file's separator. Spaces become a comma, since they cannot surround an empty cell. */
  public char separator() {
    return rows.layout().separator() == ' ' ? ',' : rows.layout().separator();
  }

  /** Writes the rows again, with each blank taken from the same column of {@code filled}. */
  public void writeFilled(Table filled, RowOutput out) throws IOException {
    Map<String, Integer> indices = new HashMap<>();
    filled.schema().names().forEach(name -> indices.put(name, indices.size()));
    Function<ParsedColumn, IntFunction<Cell>> fill =
        c -> c.filled(filled, indices.getOrDefault(c.column().name(), -1), parsed.threshold());
    out.imitate(separator(), rows.names().named());
    out.keep(dtypes());
    out.write(header(), rows.size(), cells(fill)::apply);
  }

  /** Each row's cells: from {@code modelled} in the table's columns, or else as written. */
  private IntFunction<List<Cell>> cells(Function<ParsedColumn, IntFunction<Cell>> modelled) {
    Map<TextColumn, IntFunction<Cell>> own = new HashMap<>();
    parsed.columns().forEach(each -> own.put(each.text(), modelled.apply(each)));
    rows.allColumns().forEach(text -> own.computeIfAbsent(text, ParsedColumn::copied));
    List<IntFunction<Cell>> columns = rows.allColumns().stream().map(own::get).toList();
    return row -> {
      Cell[] cells = new Cell[columns.size()];
      Arrays.setAll(cells, i -> columns.get(i).apply(row));
      return Arrays.asList(cells);
    };
  }
}
