package org.neboa.internal.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.Neboa;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.evaluation.Candidate;

/**
 * The default model's five questions, each as its command: from the model's file and a file of rows
 * to a file of answers. The peers are other models, so only their numbers of answers must agree.
 */
final class QuestionWorkload {
  private static final int TRAINING_ROWS = 20_000;
  private static final int ASKED_ROWS = 200_000;
  private static final double BLANK_SHARE = 0.2;

  private QuestionWorkload() {}

  static double[] all(Harness harness) {
    int training = Math.max(1000, harness.rows(TRAINING_ROWS));
    Table rows = NeuralWorkloads.mixed(harness, training + harness.rows(ASKED_ROWS));
    Table asked = rows.selectRows(IntStream.range(training, rows.rows()).toArray());
    double[] u = Randomness.of(0).branch("blanks").uniforms(asked.rows() * asked.width());
    Table.Cells withBlanks =
        (r, i) -> u[r * asked.width() + i] < BLANK_SHARE ? Double.NaN : asked.get(r, i);
    Path folder = harness.folder();
    Neboa neboa = harness.neboa();
    neboa.write(rows.head(training), folder.resolve("train.csv"));
    neboa.write(asked, folder.resolve("asked.csv"));
    neboa.write(Tables.map(asked, asked.schema(), withBlanks), folder.resolve("gaps.csv"));
    Table train = neboa.read(folder.resolve("train.csv"));
    Candidate table = Candidate.withItsOwn(neboa.family("table"), harness.bench().settings());
    neboa.fit("table", table.settings(), train).save(folder.resolve("model.neboa"));
    List<String> names = train.schema().names();
    return new double[] {
      ask(harness, "fill", "gaps.csv", "impute", "--method=best"),
      ask(harness, "label", "asked.csv", "predict", "--target=" + names.get(6)),
      ask(harness, "number", "asked.csv", "predict", "--target=" + names.get(names.size() - 1)),
      ask(harness, "score", "asked.csv", "score"),
      ask(harness, "anomaly", "asked.csv", "score", "--anomaly")
    };
  }

  /** Times a command, and gives the number of rows that it wrote. */
  private static int ask(Harness harness, String task, String data, String... words) {
    Path folder = harness.folder();
    Path out = folder.resolve("answers.csv");
    List<String> line = new ArrayList<>(List.of(words));
    line.add(folder.resolve("model.neboa").toString());
    line.addAll(List.of("--data=" + folder.resolve(data), "--out=" + out));
    harness.timeRows(
        task, harness.rows(ASKED_ROWS), 0, () -> harness.bench().commands().accept(line));
    return harness.neboa().read(out).rows();
  }
}
