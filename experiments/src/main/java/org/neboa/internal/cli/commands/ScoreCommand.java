package org.neboa.internal.cli.commands;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Explainer;
import org.neboa.api.InputException;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "score",
    description = "Print each row's log-density as CSV, in order. A low one marks an unusual row.",
    footer =
        "%nExample:%n  neboa score m.neboa --data rows.csv --keep --percentile --explain --out scores.csv")
final class ScoreCommand extends RowByRowCommand {
  /** A cell is named only if it is at least this many nats less likely than the likeliest value. */
  private static final double LEAST_SURPRISE = 1;

  @Option(
      names = "--percentile",
      description = "Add the percentage of held-out training rows that scored lower.")
  private boolean percentile;

  @Option(
      names = "--explain",
      paramLabel = "N",
      arity = "0..1",
      fallbackValue = "3",
      description =
          "Name the N columns (3 if not given) that surprised the model most, and by how many nats.")
  private Optional<Integer> explain = Optional.empty();

  /** Decided by the first block, since every block must have the same columns. */
  private Optional<Boolean> hasInterval = Optional.empty();

  @Override
  void run(FittedModel model, Neboa neboa) {
    if (explain.orElse(1) < 1) {
      throw new InputException("--explain must be at least 1");
    }
    if (explain.isPresent()) {
      model.as(
          Explainer.class,
          "cannot name surprising columns; families such as gmm and deep-nade can");
    }
    writeRows(model, neboa, rows -> outputs(model, rows));
  }

  private List<OutputColumn> outputs(FittedModel model, Table rows) {
    Optional<double[]> percentiles =
        percentile ? Optional.of(model.percentiles(rows)) : Optional.empty();
    Scores scores = model.score(rows);
    List<OutputColumn> outputs = new ArrayList<>();
    outputs.add(new OutputColumn("log_density", scores::logDensity));
    outputs.add(new OutputColumn("kind", scores::kind));
    hasInterval = hasInterval.or(() -> Optional.of(scores.error().high() > 0));
    if (hasInterval.orElseThrow()) {
      outputs.add(new OutputColumn("low", row -> scores.logDensity(row) + scores.error().low()));
      outputs.add(new OutputColumn("high", row -> scores.logDensity(row) + scores.error().high()));
    }
    percentiles.ifPresent(all -> outputs.add(new OutputColumn("percentile", row -> all[row])));
    explain.ifPresent(
        count -> outputs.addAll(surprises(model.surprises(rows), model.schema().names(), count)));
    return outputs;
  }

  /** For each rank, a column of the surprising cell's name and another of its nats. */
  private static List<OutputColumn> surprises(Array nats, List<String> names, int count) {
    int width = names.size();
    Object[][] cells = new Object[nats.shape().extent(0)][2 * Math.min(count, width)];
    for (int row = 0; row < cells.length; row++) {
      List<Integer> worst =
          IntStream.range(row * width, (row + 1) * width)
              .filter(cell -> nats.get(cell) >= LEAST_SURPRISE)
              .boxed()
              .sorted(Comparator.comparingDouble(cell -> -nats.get(cell)))
              .limit(count)
              .toList();
      Arrays.fill(cells[row], "");
      for (int rank = 0; rank < worst.size(); rank++) {
        cells[row][2 * rank] = names.get(worst.get(rank) % width);
        cells[row][2 * rank + 1] = nats.get(worst.get(rank));
      }
    }
    IntFunction<String> name = i -> "surprise_" + (i / 2 + 1) + (i % 2 == 0 ? "" : "_nats");
    return IntStream.range(0, 2 * Math.min(count, width))
        .mapToObj(i -> new OutputColumn(name.apply(i), row -> cells[row][i]))
        .toList();
  }
}
