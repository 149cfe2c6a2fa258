package org.neboa.internal.cli;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOBiConsumer;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.LatentFeatures;
import org.neboa.api.StatePaths;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.write.RowOutput;
import org.neboa.internal.verbs.ModelContext;
import org.neboa.internal.verbs.PredictVerb;
import org.neboa.internal.verbs.Results;
import org.neboa.internal.verbs.RowVerb;
import org.neboa.internal.verbs.ScoreVerb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that writes one row for each row of its data. */
abstract class RowByRowCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Option(names = "--keep", description = "Put the input's columns before the results.")
  private boolean keep;

  @Mixin private OutputOptions out;

  abstract RowVerb verb(ModelContext model);

  Results answer(RowVerb verb, ModelContext model, Table rows) {
    return verb.answer(model, rows);
  }

  @Override
  void run(FittedModel model, Neboa neboa) {
    RowVerb verb = verb(model.context());
    if (out.isPicture()) {
      throw new InputException("this command writes CSV, so --out cannot end in .png");
    }
    DataSource source = data.source(neboa, terminal());
    Function<Table, Results> answer = rows -> answer(verb, model.context(), rows);
    IOBiConsumer<TableText, RowOutput> answerBlock =
        (block, output) -> {
          IntFunction<List<Cell>> kept = keep ? block.plainRows() : row -> List.of();
          output.keep(keep ? block.dtypes() : Map.of());
          Table all = source.apply(block, model.context()::withPasts);
          for (RowSubset part : RowSubset.inParts(all.rows(), verb.resultsPerRow())) {
            Results results = source.apply(block, rows -> part.apply(all, answer));
            List<String> header = new ArrayList<>(keep ? block.header() : List.of());
            header.addAll(unusedNames(results.names(), header));
            output.write(
                header, part.size(), row -> line(kept.apply(part.index(row)), results.row(row)));
          }
        };
    write(out, out.rows(source.answered(model, verb.input(), answerBlock)), source.name());
  }

  /** A name that the input already has gains an underscore. */
  static List<String> unusedNames(List<String> wanted, List<String> input) {
    Set<String> taken = new HashSet<>(input);
    List<String> names = new ArrayList<>();
    for (String name : wanted) {
      while (!taken.add(name)) {
        name += "_";
      }
      names.add(name);
    }
    return names;
  }

  /** A flag is written as 0 or 1, which a spreadsheet can add up. */
  private static List<Object> line(List<Cell> kept, List<Object> results) {
    results.replaceAll(cell -> cell instanceof Boolean flag ? Integer.valueOf(flag ? 1 : 0) : cell);
    results.addAll(0, kept);
    return results;
  }

  @Command(
      name = "score",
      description =
          "Print each row's log-density as CSV, in order. A low one marks an unusual row.",
      footer =
          "%nExample:%n  neboa score m.neboa --data rows.csv --keep --anomaly --out scores.csv")
  static final class Score extends RowByRowCommand {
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

    @Override
    RowVerb verb(ModelContext model) {
      if (explain.orElse(1) < 1) {
        throw new InputException("--explain must be at least 1");
      }
      explain.ifPresent(count -> ScoreVerb.explainer(model));
      if (rate.isPresent() && !anomaly && explain.isEmpty()) {
        throw new InputException("--rate is for --anomaly or --explain");
      }
      return new ScoreVerb(
          true, percentile, explain.orElse(0), anomaly, rate.orElse(ScoreVerb.USUAL_RATE));
    }
  }

  @Command(
      name = "predict",
      description =
          "Predict any column from the others: a label's probabilities, or a number's mean and interval.",
      footer =
          "%nThe other cells may be blank, and the file need not have the target. Example:%n  neboa predict m.neboa --data new.csv --target income --keep")
  static final class Predict extends RowByRowCommand {
    @Option(
        names = "--target",
        required = true,
        paramLabel = "COLUMN",
        description = "The column to predict.")
    private String target;

    @Option(
        names = "--interval",
        paramLabel = "P",
        description = "For a number, the probability between low and high (default: 0.9).")
    private double interval = PredictVerb.USUAL_INTERVAL;

    @Override
    RowVerb verb(ModelContext model) {
      return new PredictVerb(model.schema(), target, interval);
    }
  }

  @Command(
      name = "classify",
      description = "Print each row's class and class probabilities as CSV.",
      footer =
          "%nIf the rows have labels, the error rate goes to standard error. Example:%n  neboa classify digits.neboa --data test.csv")
  static final class Classify extends RowByRowCommand {
    private int label;
    private long labelled;
    private long wrong;

    @Override
    RowVerb verb(ModelContext model) {
      String lacking = "this %s model has no classes; fit it with --label COLUMN";
      label =
          Classifier.labelOf(model.model())
              .orElseThrow(
                  () -> new InputException(lacking.formatted(model.model().snapshot().family())));
      return new PredictVerb(model.schema(), label, PredictVerb.USUAL_INTERVAL, true);
    }

    @Override
    Results answer(RowVerb verb, ModelContext model, Table rows) {
      Results results = super.answer(verb, model, rows);
      double[] truth = Binding.of(model.model(), rows).all().column(label);
      for (int row = 0; row < truth.length; row++) {
        if (!Double.isNaN(truth[row])) {
          labelled++;
          wrong += truth[row] == results.value("class", row) ? 0 : 1;
        }
      }
      return results;
    }

    @Override
    void run(FittedModel model, Neboa neboa) {
      super.run(model, neboa);
      if (labelled > 0) {
        double rate = 100.0 * wrong / labelled;
        note("Error rate: %.2f%% (%d of %d labelled rows).", rate, wrong, labelled);
      }
    }
  }

  @Command(
      name = "features",
      description = "Print each row's hidden-unit or component probabilities as CSV.",
      footer = "%nExample:%n  neboa features rbm.neboa --data rows.csv --keep --out features.csv")
  static final class Features extends RowByRowCommand implements RowVerb {
    private int units;

    /** A row's features depend on the later rows of its sequence too. */
    private boolean isWhole;

    /** The model shows how many units it has by answering one row. */
    @Override
    RowVerb verb(ModelContext model) {
      Table zeros = Table.of(model.schema(), new double[1][model.schema().width()]);
      for (String key : model.schema().layout().sequence()) {
        zeros = zeros.with(zeros.fingerprints().withKeys(key, row -> ""));
      }
      isWhole = model.schema().isSequential();
      units = latent(model).features(zeros, model.engine().get()).shape().size();
      return this;
    }

    @Override
    public int resultsPerRow() {
      return isWhole ? 0 : units;
    }

    @Override
    public Results answer(ModelContext model, Table rows) {
      Array p = latent(model).features(rows, model.engine().get());
      Results results = new Results(rows.rows());
      IntStream.range(0, units).forEach(i -> results.numbers("h" + i, r -> p.get(r * units + i)));
      if (model.model() instanceof StatePaths chain) {
        int[] path = chain.likeliestStates(rows, model.engine().get());
        results.add("state", r -> path[r], state -> (int) state);
      }
      return results;
    }

    static LatentFeatures latent(ModelContext model) {
      String lacking =
          "has no latent units to show; rbm, gmm, bernoulli-mixture, latent-tree and hmm do";
      return model.as(LatentFeatures.class, lacking);
    }
  }
}
