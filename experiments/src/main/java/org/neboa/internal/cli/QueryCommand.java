package org.neboa.internal.cli;

import com.google.common.collect.Maps;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.neboa.Conditional;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.internal.report.ColumnCharts;
import org.neboa.internal.report.Figures;
import org.neboa.internal.verbs.QueryFields;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "query",
    description = "Print an event's probability, or a column's distribution, under any conditions.",
    footer =
        "%nExamples:%n  neboa query m.neboa --event 'hours>40' --given sex=female%n  neboa query m.neboa --column age --given job=teacher --out age.png")
final class QueryCommand extends ModelCommand {

  @Option(
      names = "--event",
      paramLabel = "CONDITION",
      description = "Give the probability of this. If repeated, of all together.")
  private String[] event = {};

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
    if ((event.length == 0) == column.isEmpty()) {
      throw new InputException("give either --event CONDITION or --column NAME");
    }
    if (out.isPresent() && column.isEmpty()) {
      throw new InputException("--out draws a distribution, so it goes with --column");
    }
    Optional<OutputFile> picture = out.map(this::png);
    Conditional query = model.given(given.conditions);
    if (column.isEmpty()) {
      show(QueryFields.of(query.probability(event)));
      return;
    }
    CellDistribution cell = query.distribution(column.get());
    if (picture.isPresent()) {
      Column own = model.schema().columns().get(model.schema().indexOf(column.get()));
      BufferedImage chart = ColumnCharts.distribution(own, cell, List.of(given.conditions));
      picture.get().write(stream -> ImageGrid.writePng(chart, stream));
    }
    show(QueryFields.of(model.schema(), column.get(), cell));
  }

  /** As text, a field that is a map becomes a table under the others. */
  private void show(Map<String, Object> fields) {
    Figures figures = new Figures();
    List<List<String>> table = new ArrayList<>();
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      Object value = shown(field.getValue());
      if (!json && value instanceof Map<?, ?> entries) {
        boolean isNumber = field.getKey().equals("quantiles");
        table.add(isNumber ? List.of("quantile", "value") : List.of("label", "probability"));
        entries.forEach((key, entry) -> table.add(List.of(key.toString(), entry.toString())));
      } else {
        figures.with(field.getKey(), value);
      }
    }
    terminal().print(figures, json);
    if (!table.isEmpty()) {
      print("\n");
      terminal().printColumns(table);
    }
  }

  /** A small probability needs significant digits, and not decimals. */
  private Object shown(Object value) {
    if (value instanceof Double number) {
      return json ? number : Messages.significant(number);
    }
    return value instanceof Map<?, ?> entries
        ? Maps.transformValues(entries, this::shown)
        : value.toString();
  }
}
