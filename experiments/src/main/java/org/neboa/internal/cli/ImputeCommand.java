package org.neboa.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOBiConsumer;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.datasets.internal.tables.write.RowOutput;
import org.neboa.internal.report.Pixels;
import org.neboa.internal.verbs.ImputeVerb;
import org.neboa.internal.verbs.Input;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "impute",
    description = "Print the input as CSV with its blanks filled.",
    footer =
        "%nA blank is an empty cell, ?, NA or NaN. If --out ends in .png, each row is drawn before and after. Example:%n  neboa impute m.neboa --data gaps.csv --method best > filled.csv")
final class ImputeCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Option(
      names = "--method",
      paramLabel = "draw|best",
      description =
          "One joint draw (the default), or each cell's best guess: its most likely label, or its mean.")
  private FittedModel.Fill method = FittedModel.Fill.DRAW;

  @Option(
      names = "--draws",
      paramLabel = "M",
      description =
          "For multiple imputation: write each row M times, filled by independent draws, after the columns row and draw.")
  private Optional<Integer> draws = Optional.empty();

  @Option(
      names = "--column",
      paramLabel = "NAME",
      description = "Fill only this column, and leave other blanks as they are. May be repeated.")
  private List<String> columns = new ArrayList<>();

  @Mixin private OutputOptions out;
  @Mixin private PictureOptions picture;

  private long rowsBefore;

  @Override
  void run(FittedModel model, Neboa neboa) {
    if (draws.isPresent() && (method != FittedModel.Fill.DRAW || out.isPicture())) {
      throw new InputException(
          "--draws writes rows of random fills, so it takes neither --method best nor a picture");
    }
    columns.forEach(model.schema()::indexOf);
    long seed = neboa.configuration().seed();
    ImputeVerb once = new ImputeVerb(method == FittedModel.Fill.DRAW, seed, columns);
    draws.ifPresent(ImputeVerb::requireDraws);
    DataSource source = data.source(neboa, terminal());
    if (out.isPicture()) {
      write(out, beforeAndAfter(source, model, once), source.name());
      return;
    }
    picture.refuseWithoutPicture();
    IOBiConsumer<TableText, RowOutput> fill =
        (block, output) -> {
          List<IntFunction<List<?>>> each = new ArrayList<>();
          Function<Table, List<Table>> all =
              rows ->
                  draws.isEmpty()
                      ? List.of(once.fill(model.context(), rows, rowsBefore))
                      : once.multiple(model.context(), rows, rowsBefore, draws.get());
          for (Table filled : source.apply(block, all)) {
            block.writeFilled(
                filled, draws.isEmpty() ? output : (header, rows, row) -> each.add(row));
          }
          if (draws.isPresent()) {
            writeDraws(block, each, output);
          }
          rowsBefore += block.table().rows();
        };
    write(out, out.rows(source.answered(model, Input.STRICT, fill)), source.name());
  }

  /** A row's completions come together, so the output does not depend on the blocks. */
  private void writeDraws(TableText block, List<IntFunction<List<?>>> each, RowOutput output)
      throws IOException {
    int count = each.size();
    List<String> header = new ArrayList<>(block.header());
    header.addAll(0, RowByRowCommand.unusedNames(List.of("row", "draw"), header));
    output.imitate(block.separator(), true);
    output.keep(block.dtypes());
    long before = rowsBefore;
    IntFunction<Stream<?>> numbers = line -> Stream.of(before + line / count + 1, line % count + 1);
    IntFunction<Stream<?>> cells = line -> each.get(line % count).apply(line / count).stream();
    int lines = block.table().rows() * count;
    output.write(header, lines, i -> Stream.concat(numbers.apply(i), cells.apply(i)).toList());
  }

  /** Each row twice, side by side: with its blanks grey, and filled. */
  private OutputFile.Content beforeAndAfter(DataSource source, FittedModel model, ImputeVerb verb) {
    TableText all = source.forModel(model);
    Table input = all.table();
    int rows = input.rows();
    ImageGrid grid =
        picture.grid(2 * rows, model, OptionalInt.of(2 * (int) Math.ceil(Math.sqrt(rows / 2.0))));
    return stream -> {
      Table after =
          PictureOptions.pixels(
              source.apply(all, given -> verb.fill(model.context(), given, 0)), model);
      Table before =
          input.width() == after.width()
              ? input.alignedTo(after.schema())
              : PictureOptions.pixels(input.alignedTo(model.schema()), model);
      grid.write(Pixels.beforeAndAfter(before, after), stream);
    };
  }
}
