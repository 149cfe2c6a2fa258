package org.neboa.internal.cli.commands;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.write.RowOutput;
import org.neboa.internal.cli.options.DataOptions;
import org.neboa.internal.cli.options.DataSource;
import org.neboa.internal.cli.options.OutputOptions;
import org.neboa.internal.questions.SomeRows;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that writes one row for each row of its data. */
abstract class RowByRowCommand extends ModelCommand {
  /** One column of the output. */
  record OutputColumn(String name, IntFunction<Object> cell) {}

  @Mixin private DataOptions data;

  @Option(names = "--keep", description = "Put the input's columns before the results.")
  private boolean keep;

  @Mixin private OutputOptions out;

  /** A command whose rows may have many results says so here, to be given fewer rows at once. */
  int resultsPerRow = 1;

  /** Works out the columns for a block of rows at a time, and writes them. */
  final void writeRows(
      FittedModel model, Neboa neboa, Function<Table, List<OutputColumn>> results) {
    writeRows(reader -> reader.forModel(model.model()), neboa, results);
  }

  /** The same, for a reader that is told which columns to find. */
  final void writeRows(
      UnaryOperator<TableReader> columns,
      Neboa neboa,
      Function<Table, List<OutputColumn>> results) {
    if (out.isPicture()) {
      throw new InputException("this command writes CSV, so --out cannot end in .png");
    }
    DataSource source = data.source(neboa, terminal());
    write(
        out,
        out.rows(
            rows -> source.inBlocks(columns, block -> writeInParts(block, source, results, rows))),
        source.name());
  }

  /** A name that the input already has gains an underscore. */
  static List<String> unusedNames(List<String> wanted, List<String> input) {
    Set<String> taken = new HashSet<>(input);
    List<String> names = new ArrayList<>();
    for (String first : wanted) {
      String name = first;
      while (!taken.add(name)) {
        name += "_";
      }
      names.add(name);
    }
    return names;
  }

  private void writeInParts(
      TableText block,
      DataSource source,
      Function<Table, List<OutputColumn>> results,
      RowOutput output)
      throws IOException {
    IntFunction<List<Cell>> kept = keep ? block.plainRows() : row -> List.of();
    for (SomeRows part : SomeRows.inParts(block.table().rows(), resultsPerRow)) {
      List<OutputColumn> columns = source.apply(block, rows -> part.apply(rows, results));
      List<String> header = new ArrayList<>(keep ? block.header() : List.of());
      header.addAll(unusedNames(columns.stream().map(OutputColumn::name).toList(), header));
      IntFunction<List<?>> line =
          row ->
              Stream.concat(
                      kept.apply(part.index(row)).stream(),
                      columns.stream().map(result -> result.cell().apply(row)))
                  .toList();
      output.keep(keep ? block.dtypes() : Map.of());
      output.write(header, part.size(), line);
    }
  }

  /** An output column for each column of a matrix. */
  static List<OutputColumn> columnsOf(Array matrix, IntFunction<String> name) {
    int width = matrix.shape().extent(1);
    return IntStream.range(0, width)
        .mapToObj(i -> new OutputColumn(name.apply(i), row -> matrix.get(row * width + i)))
        .toList();
  }
}
