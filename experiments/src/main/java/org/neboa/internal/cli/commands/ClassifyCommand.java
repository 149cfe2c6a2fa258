package org.neboa.internal.cli.commands;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Classifier;
import org.neboa.datasets.internal.tables.CsvOutput;
import org.neboa.internal.cli.options.DataOptions;
import org.neboa.internal.cli.options.TextOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "classify",
    description = "Print each row's class and class probabilities as CSV.",
    footer =
        "%nIf the rows have labels, the error rate goes to standard error. Example:%n  neboa classify digits.neboa --data test.csv")
final class ClassifyCommand extends ModelCommand {
  @Mixin private DataOptions data;
  @Mixin private TextOptions text;

  private long labelled;
  private long wrong;

  @Override
  void run(FittedModel model, Neboa neboa) {
    model.as(Classifier.class, "has no classes; fit it with --label COLUMN");
    CsvOutput csv = text.csv(terminal().out());
    data.inBlocks(
        model,
        neboa,
        terminal(),
        block -> write(DataOptions.naming(data.source(), block, model::classify), csv));
    if (labelled > 0) {
      progress()
          .note(
              String.format(
                  Locale.ROOT,
                  "Error rate: %.2f%% (%d of %d labelled rows).",
                  100.0 * wrong / labelled,
                  wrong,
                  labelled));
    }
  }

  private void write(Classifier.Prediction prediction, CsvOutput csv) throws IOException {
    int classes = prediction.label().states();
    List<String> header =
        line(
            "class",
            IntStream.range(0, classes).mapToObj(c -> "p_" + prediction.label().spell(c)),
            "kind");
    IntFunction<List<?>> row =
        r ->
            line(
                prediction.classOf(r),
                IntStream.range(0, classes)
                    .<Object>mapToObj(c -> prediction.probabilities().get(r * classes + c)),
                prediction.kind());
    csv.write(header, prediction.truth().size(), row);
    long known = prediction.truth().stream().filter(Optional::isPresent).count();
    labelled += known;
    wrong += Math.round(prediction.errorRate().orElse(0) * (double) known);
  }

  private static <T> List<T> line(T first, Stream<T> middle, T last) {
    return Stream.of(Stream.of(first), middle, Stream.of(last)).flatMap(cells -> cells).toList();
  }
}
