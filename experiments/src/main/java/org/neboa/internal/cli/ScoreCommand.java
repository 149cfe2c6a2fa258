package org.neboa.internal.cli;

import java.util.Optional;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.internal.verbs.AnomalyVerb;
import org.neboa.internal.verbs.ScoreVerb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "score",
    description = "Print each row's log-density as CSV, in order. A low one marks an unusual row.",
    footer = "%nExample:%n  neboa score m.neboa --data rows.csv --keep --anomaly --out scores.csv")
final class ScoreCommand extends RowByRowCommand {
  @Option(
      names = "--anomaly",
      description =
          "Add anomaly_score (higher is stranger) and p_value, and for a flagged row the column to"
              + " blame and the value that was expected.")
  private boolean anomaly;

  @Option(
      names = "--rate",
      paramLabel = "SHARE",
      description =
          "The share of ordinary rows that --anomaly flags, or in which --explain names a column"
              + " (default: 0.01).")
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
          "Name the N columns (3 if not given) that surprised the model most, and by how many"
              + " nats.")
  private Optional<Integer> explain = Optional.empty();

  @Override
  void run(FittedModel model, Neboa neboa) {
    if (explain.orElse(1) < 1) {
      throw new InputException("--explain must be at least 1");
    }
    explain.ifPresent(count -> ScoreVerb.explainer(model.context()));
    if (rate.isPresent() && !anomaly && explain.isEmpty()) {
      throw new InputException("--rate is for --anomaly or --explain");
    }
    double share = rate.orElse(AnomalyVerb.USUAL_RATE);
    writeRows(new ScoreVerb(anomaly, percentile, explain.orElse(0), share), model, neboa);
  }
}
