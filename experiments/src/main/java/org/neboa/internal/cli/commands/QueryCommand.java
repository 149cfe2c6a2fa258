package org.neboa.internal.cli.commands;

import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.IntStream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.internal.cli.options.ConditionOptions;
import org.neboa.internal.cli.options.PictureOptions;
import org.neboa.internal.report.DistributionChart;
import org.neboa.internal.report.Figures;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "query",
    description = "Print an event's probability, or a column's distribution, under any conditions.",
    footer =
        "%nExamples:%n  neboa query m.neboa --event 'hours>40' --given sex=female%n  neboa query"
            + " m.neboa --column age --given job=teacher --out age.png")
final class QueryCommand extends ModelCommand {
  private static final double[] QUANTILES = {0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99};

  @Option(
      names = "--event",
      paramLabel = "CONDITION",
      description = "Give the probability of this. If repeated, of all together.")
  private List<String> event = new ArrayList<>();

  @Option(
      names = "--column",
      paramLabel = "NAME",
      description = "Give this column's labels or quantiles.")
  private Optional<String> column = Optional.empty();

  @Mixin private ConditionOptions given;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Also draw the column's distribution, as a PNG.")
  private Optional<Path> out = Optional.empty();

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Override
  void run(FittedModel model, Neboa neboa) {
    if (event.isEmpty() == column.isEmpty()) {
      throw new InputException("give either --event CONDITION or --column NAME");
    }
    if (column.isPresent()) {
      Optional<OutputFile> picture = out.map(file -> output(PictureOptions.requirePicture(file)));
      Column own = model.schema().columns().get(model.schema().indexOf(column.get()));
      CellDistribution cell = given.of(model).distribution(column.get());
      picture.ifPresent(
          file -> {
            BufferedImage chart = DistributionChart.draw(own, cell, given.conditions());
            file.write(stream -> ImageGrid.writePng(chart, stream));
          });
      show(own, cell);
    } else if (out.isPresent()) {
      throw new InputException("--out draws a distribution, so it goes with --column");
    } else {
      show(given.of(model).probability(event.toArray(String[]::new)));
    }
  }

  /** A small probability needs significant digits, and not decimals. */
  private void show(Figure p) {
    Interval interval = p.interval().orElse(new Interval(p.value(), p.value()));
    Figures figures = new Figures();
    ObjDoubleConsumer<String> add =
        (name, value) ->
            figures.withData(name, json ? (Object) value : Messages.significant(value));
    add.accept("probability", p.value());
    add.accept("low", interval.low());
    add.accept("high", interval.high());
    terminal().print(figures.with("kind", p.kind().toString()), json);
  }

  private void show(Column own, CellDistribution cell) {
    Map<String, Object> entries = new LinkedHashMap<>();
    DoubleFunction<Object> plain = value -> json ? (Object) value : Messages.significant(value);
    DoubleFunction<Object> value = own.notation().time().isPresent() ? own::spell : plain;
    Figures figures = new Figures().with("column", own.name());
    if (own.hasStates()) {
      double[] p = cell.probabilities(own.states());
      IntStream.range(0, p.length)
          .boxed()
          .sorted(Comparator.comparingDouble(state -> -p[state]))
          .forEach(state -> entries.put(own.spell(state), plain.apply(p[state])));
    } else {
      figures.withData("mean", value.apply(cell.mean()));
      Arrays.stream(QUANTILES)
          .forEach(q -> entries.put(Messages.number(q), value.apply(cell.quantile(q))));
    }
    figures.with("kind", cell.kind().toString());
    if (json) {
      terminal()
          .print(figures.withData(own.hasStates() ? "probabilities" : "quantiles", entries), true);
      return;
    }
    terminal().print(figures, false);
    print("\n");
    List<List<String>> lines = new ArrayList<>();
    lines.add(own.hasStates() ? List.of("label", "probability") : List.of("quantile", "value"));
    entries.forEach((name, entry) -> lines.add(List.of(name, entry.toString())));
    terminal().printColumns(lines);
  }
}
