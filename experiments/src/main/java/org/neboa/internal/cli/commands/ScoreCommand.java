package org.neboa.internal.cli.commands;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  /** A cell that is less likely than the best by fewer nats than this is not worth naming. */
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
    explain.ifPresent(
        count ->
            model.as(
                Explainer.class,
                "cannot name surprising columns; families such as gmm and deep-nade can"));
    writeRows(model, neboa, rows -> outputs(model, rows));
  }

  private List<OutputColumn> outputs(FittedModel model, Table rows) {
    Optional<double[]> percentiles =
        percentile ? Optional.of(model.percentiles(rows)) : Optional.empty();
    Scores scores = model.score(rows);
    List<OutputColumn> outputs =
        new ArrayList<>(
            List.of(
                new OutputColumn("log_density", scores::logDensity),
                new OutputColumn("kind", scores::kind)));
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

  private static List<OutputColumn> surprises(Array nats, List<String> names, int count) {
    int width = names.size();
    List<List<Integer>> worst =
        IntStream.range(0, nats.shape().extent(0))
            .mapToObj(
                row ->
                    IntStream.range(row * width, (row + 1) * width)
                        .filter(cell -> nats.get(cell) >= LEAST_SURPRISE)
                        .boxed()
                        .sorted(Comparator.comparingDouble(cell -> -nats.get(cell)))
                        .limit(count)
                        .toList())
            .toList();
    return IntStream.range(0, Math.min(count, width))
        .boxed()
        .flatMap(
            rank ->
                Stream.of(
                    new OutputColumn(
                        "surprise_" + (rank + 1),
                        row ->
                            rank < worst.get(row).size()
                                ? names.get(worst.get(row).get(rank) % width)
                                : ""),
                    new OutputColumn(
                        "surprise_" + (rank + 1) + "_nats",
                        row ->
                            rank < worst.get(row).size()
                                ? nats.get(worst.get(row).get(rank))
                                : "")))
        .toList();
  }
}
