package org.neboa.internal.cli;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Annealed;
import org.neboa.api.Column;
import org.neboa.api.Ensemble;
import org.neboa.api.Evaluation;
import org.neboa.api.InputException;
import org.neboa.api.RunningEvaluation;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.domain.internal.evaluation.ComparableScores;
import org.neboa.internal.report.Figures;
import org.neboa.internal.verbs.Input;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "evaluate",
    description = "Print the mean log-density of rows, in nats.",
    footer = "%nExample:%n  neboa evaluate m.neboa --data mnist:test --json")
final class EvaluateCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Option(
      names = "--ais",
      description =
          "For an energy model: estimate log Z again by annealing, even if it is known exactly.")
  private boolean ais;

  @Option(
      names = "--reverse-ais",
      paramLabel = "ROWS",
      arity = "0..1",
      fallbackValue = "100",
      description =
          "For an energy model: cross-check this many evenly spaced rows (100 if not given) by reverse annealing.")
  private @Nullable Integer reverseRows;

  @Option(
      names = "--reverse-chains",
      paramLabel = "N",
      description = "Reverse chains for each row (default: 10).")
  private int reverseChains = 10;

  @Override
  void run(FittedModel model, Neboa neboa) {
    if (reverseChains < 1 || (reverseRows != null && reverseRows < 1)) {
      throw new InputException("--reverse-ais and --reverse-chains must be at least 1");
    }
    DataSource source = data.source(neboa, terminal());
    if (ais || reverseRows != null) {
      Annealed annealed = model.as(Annealed.class, "needs no annealing");
      Function<Table, Figures> work =
          rows -> anneal(annealed, rows, new Figures().with(model.evaluate(rows)), neboa);
      terminal().print(source.apply(source.forModel(model), work), json);
    } else {
      terminal().print(evaluate(model, source), json);
    }
  }

  private static Figures evaluate(FittedModel model, DataSource source) {
    RunningEvaluation all = new RunningEvaluation();
    RunningEvaluation single = new RunningEvaluation();
    Set<Integer> members = new HashSet<>();
    long[] cells = {0};
    source.inBlocks(
        model,
        Input.STRICT,
        block -> {
          Ensemble.Breakdown scores = source.apply(block, model::scoreMembers);
          all.add(scores.mixture());
          if (!scores.members().isEmpty()) {
            single.add(ComparableScores.meanOfEachRow(scores.members()));
          }
          members.add(scores.members().size());
          Table rows = block.table();
          Arrays.stream(Inputs.outputs(rows.schema()))
              .forEach(i -> cells[0] += rows.known(i).count());
        });
    Evaluation mean = all.evaluation();
    Figures figures = new Figures().with(mean);
    Schema schema = model.schema();
    if (schema.inputs().length > 0) {
      figures.with("given", Messages.listed(schema.layout().inputs()));
    }
    // A density has no length in bits.
    if (cells[0] > 0
        && Arrays.stream(Inputs.outputs(schema))
            .noneMatch(i -> schema.columns().get(i).type() == Column.Type.REAL)) {
      figures.with(
          "bits_per_cell",
          -mean.meanLogDensity() / Math.log(2) * (double) mean.rows() / (double) cells[0]);
    }
    return members.contains(0)
        ? figures
        : figures.with("members", members.iterator().next()).withOverMembers(single.evaluation());
  }

  private Figures anneal(Annealed model, Table rows, Figures figures, Neboa neboa) {
    long seed = neboa.configuration().seed();
    figures.with("log_z", model.logZ(neboa.engine()));
    if (ais) {
      figures.with("ais_log_z", model.estimateLogZ(seed, neboa.engine(), progress()));
    }
    if (reverseRows != null) {
      Table some = rows.spread(reverseRows);
      Scores forward = model.score(some, neboa.engine());
      Scores reverse = model.reverseAnneal(some, reverseChains, seed, neboa.engine(), progress());
      figures.with("reverse_rows", some.rows());
      figures.with("forward_on_those_rows", forward.evaluation().meanLogDensity());
      figures.with("reverse_on_those_rows", reverse.evaluation().meanLogDensity());
    }
    return figures;
  }
}
