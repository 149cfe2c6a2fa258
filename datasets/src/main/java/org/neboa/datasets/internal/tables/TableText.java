package org.neboa.datasets.internal.tables;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.neboa.api.CellException;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.layout.Spelling;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.columns.KnownCells;
import org.neboa.datasets.internal.tables.columns.ParsedColumn;
import org.neboa.datasets.internal.tables.columns.Percentages;
import org.neboa.datasets.internal.tables.columns.Spellings;
import org.neboa.datasets.internal.tables.people.RowFingerprints;
import org.neboa.datasets.internal.tables.write.RowOutput;

/** A table together with its cells' original text, so that they can be written back unchanged. */
public final class TableText {
  private final TextRows rows;

  private final Table table;
  private final List<ParsedColumn> parsed;
  private final OptionalDouble threshold;
  private final int block;

  TableText(
      TextRows rows,
      Schema schema,
      List<ParsedColumn> parsed,
      OptionalDouble threshold,
      int block) {
    this.rows = rows;

    this.parsed = parsed;
    this.threshold = threshold;
    this.block = block;
    List<TextColumn.Values> values = parsed.stream().map(ParsedColumn::values).toList();
    this.table =
        Table.ofColumns(schema, rows.size(), values).with(RowFingerprints.of(rows, schema));
  }

  public Table table() {
    return table;
  }

  /** How many blocks of the file came before these rows. */
  public int block() {
    return block;
  }

  /** Adds this block's first line to an error, whose row numbers may count from there. */
  public InputException locateBlock(InputException error) {
    return block == 0 ? error : error.at("in the rows from " + rows.place(0));
  }

  /** Restates an error in a table's cell with the line and column that it has in the file. */
  public InputException locate(CellException error) {
    int column = table.schema().names().indexOf(error.column());
    return column < 0
        ? error
        : parsed.get(column).text().error(rows.line(error.row()), error.problem());
  }

  /** The names of all the file's columns, the ignored ones too. */
  public List<String> header() {
    return rows.allColumns().stream().map(TextColumn::name).toList();
  }

  /** Each row's cells as written, except that the table's numbers lose their commas. */
  public IntFunction<List<Cell>> plainRows() {
    return cells(
        each -> {
          IntFunction<Cell> known = KnownCells.of(each);
          boolean isNumber = each.column().isNumeric() && each.times().isEmpty();
          return row -> {
            Cell cell = known.apply(row);
            DistinctCell own = each.text().at(row);
            return isNumber && cell.text().contains(",") && !own.isBlank()
                ? cell.spelled(Messages.number(each.number(own)))
                : cell;
          };
        });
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
        each -> {
          IntFunction<Cell> known = KnownCells.of(each);
          if (each.text().distinct().stream().noneMatch(DistinctCell::isBlank)) {
            return known;
          }
          int index = requireNonNull(indices.get(each.column().name()));
          DoubleFunction<Cell> fills = fills(each, filled.schema(), index);
          return row ->
              each.text().at(row).isBlank()
                  ? fills.apply(filled.get(row, index))
                  : known.apply(row);
        };
    out.imitate(separator(), rows.names().named());
    out.keep(dtypes());
    out.write(header(), rows.size(), cells(fill)::apply);
  }

  /**
   * Each row's cells: from {@code modelled} in the table's columns, and as written in the others.
   */
  private IntFunction<List<Cell>> cells(Function<ParsedColumn, IntFunction<Cell>> modelled) {
    Map<TextColumn, IntFunction<Cell>> own = new HashMap<>();
    parsed.forEach(each -> own.put(each.text(), modelled.apply(each)));
    List<IntFunction<Cell>> columns =
        rows.allColumns().stream().map(text -> own.computeIfAbsent(text, KnownCells::of)).toList();
    return row -> columns.stream().map(column -> column.apply(row)).toList();
  }

  /** A filled number has the value that its text shows, after any rounding or threshold. */
  private DoubleFunction<Cell> fills(ParsedColumn own, Schema model, int index) {
    Column column = model.columns().get(index);
    if (own.percentages() != Percentages.AS_WRITTEN) {
      Optional<Spelling> kept = model.layout().keptSpelling(column.name());
      return value ->
          own.percentages()
              .cell(kept.map(spelling -> spelling.round(value)).orElse(value), own.decimal());
    }
    DoubleFunction<String> writer = writer(own, model, index);
    Function<Cell, Cell> inOwnType = KnownCells.fills(own.text());
    return value -> {
      String text = writer.apply(value);
      boolean isNumber = column.isNumeric() && own.times().isEmpty();
      return inOwnType.apply(
          isNumber
              ? KnownCells.number(column, ParsedNumber.of(text).value(own.decimal())).spelled(text)
              : Cell.of(column, value, text));
    };
  }

  /**
   * If the model keeps its spelling, a fill has the model's rounding, and the unit and trailing
   * zeros of the cells around it.
   */
  private DoubleFunction<String> writer(ParsedColumn own, Schema model, int index) {
    Column column = model.columns().get(index);
    Spelling kept = model.layout().keptSpelling(column.name()).orElse(null);
    boolean isGrey = column.hasStates() && threshold.isPresent();
    if (own.times().isPresent() || kept == null || !column.isNumeric() || isGrey) {
      return own.times()
          .map(ParsedColumn.Times::writer)
          .orElse(value -> format(column, value, own.decimal()));
    }
    Spelling around =
        own.text().filled().findAny().isPresent() ? Spellings.of(own, List.of()) : kept;
    Spelling spelling =
        new Spelling(
            around.prefix(), around.suffix(), around.leastDecimals(), kept.mostDecimals(), "");
    return value -> spelling.spell(value).replace('.', own.decimal());
  }

  /** If the file has grey levels, a bit is written as a level that reads back as that bit. */
  private String format(Column column, double value, char decimal) {
    if (!column.isNumeric()) {
      return column.spell(value);
    }
    double level = threshold.orElse(1);
    double number = column.hasStates() ? (value == 1 ? level : level > 0 ? 0 : level - 1) : value;
    return Messages.number(number).replace('.', decimal);
  }
}
