package org.neboa.internal.cli.commands;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Anomaly;
import org.neboa.api.Explainer;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.internal.monitoring.AnyValues;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "score",
    description = "Print each row's log-density as CSV, in order. A low one marks an unusual row.",
    footer = "%nExample:%n  neboa score m.neboa --data rows.csv --keep --anomaly --out scores.csv")
final class ScoreCommand extends RowByRowCommand {
  private static final double USUAL_RATE = 0.01;

  /** A cell is named only if it is at least this many nats less likely than the likeliest value. */
  private static final double LEAST_SURPRISE = 1;

  @Option(
      names = "--anomaly",
      description =
          "Add anomaly_score (higher is stranger) and p_value, and for a flagged row the column to blame and the value that was expected.")
  private boolean anomaly;

  @Option(
      names = "--rate",
      paramLabel = "SHARE",
      description =
          "The share of ordinary rows that --anomaly flags, or in which --explain names a column (default: 0.01).")
  private Optional<Double> rate = Optional.empty();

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
    if (rate.isPresent() && !anomaly && explain.isEmpty()) {
      throw new InputException("--rate is for --anomaly or --explain");
    }
    if (anomaly) {
      writeRows(
          reader -> reader.forModel(AnyValues.lenient(model.schema())),
          neboa,
          rows -> withAnomalies(model, rows));
    } else {
      writeRows(model, neboa, rows -> outputs(model, rows, model.score(rows)));
    }
  }

  /**
   * A number that its column cannot hold has probability 0, and is a blank to the other options.
   */
  private List<OutputColumn> withAnomalies(FittedModel model, Table rows) {
    List<Anomaly> found = model.anomalies(rows, rate.orElse(USUAL_RATE));
    Table held = AnyValues.blanked(model.schema(), rows);
    int[] possible =
        IntStream.range(0, rows.rows())
            .filter(r -> Arrays.equals(rows.row(r), held.row(r)))
            .toArray();
    Scores ofPossible = model.score(rows.selectRows(possible));
    IntUnaryOperator place = row -> Arrays.binarySearch(possible, row);
    Scores scores =
        new Scores(
            IntStream.range(0, rows.rows())
                .map(place)
                .mapToDouble(at -> at < 0 ? Double.NEGATIVE_INFINITY : ofPossible.logDensity(at))
                .toArray(),
            row -> place.applyAsInt(row) < 0 ? Kind.EXACT : ofPossible.kind(place.applyAsInt(row)),
            ofPossible.error());
    List<OutputColumn> outputs = outputs(model, held, scores);
    outputs.add(new OutputColumn("anomaly_score", row -> found.get(row).score()));
    outputs.add(new OutputColumn("p_value", row -> found.get(row).pValue()));
    outputs.add(new OutputColumn("flagged", row -> found.get(row).flagged() ? 1 : 0));
    outputs.add(new OutputColumn("column", row -> found.get(row).column().orElse("")));
    outputs.add(new OutputColumn("expected", row -> found.get(row).expected().orElse("")));
    return outputs;
  }

  private List<OutputColumn> outputs(FittedModel model, Table rows, Scores scores) {
    Optional<double[]> percentiles =
        percentile ? Optional.of(model.percentiles(rows)) : Optional.empty();
    List<OutputColumn> outputs = new ArrayList<>();
    outputs.add(new OutputColumn("log_density", scores::logDensity));
    outputs.add(new OutputColumn("kind", scores::kind));
    hasInterval = hasInterval.or(() -> Optional.of(scores.error().high() > 0));
    if (hasInterval.orElseThrow()) {
      outputs.add(new OutputColumn("low", row -> scores.logDensity(row) + scores.error().low()));
      outputs.add(new OutputColumn("high", row -> scores.logDensity(row) + scores.error().high()));
    }
    percentiles.ifPresent(all -> outputs.add(new OutputColumn("percentile", row -> all[row])));
    explain.ifPresent(count -> outputs.addAll(surprises(model, rows, count)));
    return outputs;
  }

  /** For each rank, a column of the surprising cell's name and another of its nats. */
  private List<OutputColumn> surprises(FittedModel model, Table rows, int count) {
    Array nats = model.surprises(rows);
    double[] notable = model.notableSurprises(rate.orElse(USUAL_RATE));
    List<String> names = model.schema().names();
    int width = names.size();
    Object[][] cells = new Object[nats.shape().extent(0)][2 * Math.min(count, width)];
    for (int row = 0; row < cells.length; row++) {
      List<Integer> worst =
          IntStream.range(row * width, (row + 1) * width)
              .filter(cell -> nats.get(cell) >= Math.max(LEAST_SURPRISE, notable[cell % width]))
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
