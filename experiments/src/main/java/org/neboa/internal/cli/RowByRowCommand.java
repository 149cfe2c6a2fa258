package org.neboa.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.write.RowOutput;
import org.neboa.internal.verbs.ResultColumn;
import org.neboa.internal.verbs.Results;
import org.neboa.internal.verbs.RowVerb;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that writes one row for each row of its data. */
abstract class RowByRowCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Option(names = "--keep", description = "Put the input's columns before the results.")
  private boolean keep;

  @Mixin private OutputOptions out;

  /** Answers a block of rows at a time, and writes the results. */
  final void writeRows(RowVerb verb, FittedModel model, Neboa neboa) {
    writeRows(verb, model, neboa, (rows, results) -> results);
  }

  /** The same, for a command that has a last say on each part's results. */
  final void writeRows(
      RowVerb verb, FittedModel model, Neboa neboa, BiFunction<Table, Results, Results> edit) {
    if (out.isPicture()) {
      throw new InputException("this command writes CSV, so --out cannot end in .png");
    }
    DataSource source = data.source(neboa, terminal());
    Function<Table, Results> answer = rows -> edit.apply(rows, verb.answer(model.context(), rows));
    RowOutput.Content content =
        output ->
            source.inBlocks(
                model,
                verb.input(),
                block -> {
                  IntFunction<List<Cell>> kept = keep ? block.plainRows() : row -> List.of();
                  for (RowSubset part :
                      RowSubset.inParts(block.table().rows(), verb.resultsPerRow())) {
                    Results results = source.apply(block, rows -> part.apply(rows, answer));
                    write(block, row -> kept.apply(part.index(row)), results, output);
                  }
                });
    write(out, out.rows(content), source.name());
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

  private void write(TableText block, IntFunction<List<Cell>> kept, Results given, RowOutput output)
      throws IOException {
    Results results =
        new Results(given.columns().stream().map(ResultColumn::withFlagsAsNumbers).toList());
    List<String> header = new ArrayList<>(keep ? block.header() : List.of());
    header.addAll(unusedNames(results.names(), header));
    output.keep(keep ? block.dtypes() : Map.of());
    output.write(
        header,
        results.rows(),
        row -> {
          List<Object> line = new ArrayList<>(kept.apply(row));
          line.addAll(results.row(row));
          return line;
        });
  }
}
