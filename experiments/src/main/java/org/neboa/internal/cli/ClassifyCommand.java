package org.neboa.internal.cli;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Classifier;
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

  @Override
  void run(FittedModel model, Neboa neboa) {
    model.as(Classifier.class, "has no classes; fit it with --label COLUMN");
    Classifier.Prediction prediction = data.using(model, neboa, terminal(), model::classify);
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
    terminal().write(out -> text.csv(out).write(header, prediction.truth().size(), row));
    long labelled = prediction.truth().stream().filter(Optional::isPresent).count();
    prediction
        .errorRate()
        .ifPresent(
            rate ->
                progress()
                    .note(
                        String.format(
                            Locale.ROOT,
                            "Error rate: %.2f%% (%d of %d labelled rows).",
                            100 * rate,
                            Math.round(rate * labelled),
                            labelled)));
  }

  private static <T> List<T> line(T first, Stream<T> middle, T last) {
    return Stream.of(Stream.of(first), middle, Stream.of(last)).flatMap(cells -> cells).toList();
  }
}
