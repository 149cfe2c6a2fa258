package org.neboa.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.neboa.api.tensor.DType.FLOAT32;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.FittedModel;
import org.neboa.api.Column;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.TrainedModel;

/** The workloads on mixed tables: the default family, and reading a file. */
record TableWorkloads(Harness harness) {
  /** The labels' counts and the number of reals are those of the Adult census table. */
  private static final int[] LABELS = {7, 16, 7, 14, 6, 5, 2, 41, 2};

  private static final int REALS = 6;

  /** With fewer rows, rare labels would be pooled, which the peer does not do. */
  private static final int LEAST_ROWS = 1000;

  private static final int CHECKED_ROWS = 256;

  /** The peer is given the rows encoded. Its loss must equal ours under the same random numbers. */
  Workload.Outcome table() {
    Table rows = mixed(Math.max(LEAST_ROWS, harness.rows(20_000)));
    Harness.Trained trained =
        harness.train("table", Settings.of("rules", false), rows, harness.neboa().configuration());
    FittedModel model = trained.model();
    TrainedModel network = model.as(TrainedModel.class, "has no loss");
    Objective objective = network.objective();
    DType type = harness.neboa().engine().precision(FLOAT32);
    Step lossAndDraws =
        (p, in) -> {
          Draws again = new Draws(in.get("seed"));
          Shape perCell = Shape.of(CHECKED_ROWS, rows.width());
          List<Tensor> uniforms =
              Stream.of(perCell.with(1, 1), perCell.with(1, 1), perCell, perCell, perCell)
                  .map(shape -> again.uniform(type, shape))
                  .toList();
          return Step.Result.of(
                  "loss", objective.loss(p, in.get("rows"), new Draws(in.get("seed"))))
              .and("uniforms", Tensor.concat(1, uniforms));
        };
    IntFunction<Array> first =
        count -> objective.encode(rows, IntStream.range(0, count).toArray(), type);
    Named<Array> checked =
        harness
            .neboa()
            .engine()
            .run(
                network.parameters(),
                lossAndDraws,
                Named.of("rows", first.apply(CHECKED_ROWS)).with("seed", Randomness.of(0).seed()));
    harness.saveForPeer("train", first.apply(rows.rows()));
    harness.saveForPeer("uniforms", checked.get("uniforms"));
    harness.saveForPeer("labels", Array.indices(LABELS));
    double H = trained.setting("hidden");
    double blocks = 4 * H * H * trained.setting("layers");
    double ends =
        2.0
            * Stream.of("first_W", "last_W")
                .mapToInt(name -> network.parameters().get(name).shape().size())
                .sum();
    return new Workload.Outcome(
        List.of(
            new Measurement("training", "rows", trained.rate(), 3 * (blocks + ends), FLOAT32),
            new Measurement(
                "sampling",
                "rows",
                harness.time(rows.rows(), () -> model.sample(rows.rows())),
                rows.width() * blocks + ends,
                FLOAT32)),
        checked.get("loss").toDoubles());
  }

  Workload.Outcome csv() {
    return reading(csvFile());
  }

  Workload.Outcome parquet() {
    Path file = harness.folder().resolve("rows.parquet");
    harness.neboa().write(harness.neboa().read(csvFile()), file);
    return reading(file);
  }

  private Path csvFile() {
    int rows = harness.rows(1_000_000);
    Path file = harness.folder().resolve("rows.csv");
    OutputFile.at(file)
        .write(
            out -> {
              out.write("age,amount,score,items,rating,city,member,day\n".getBytes(UTF_8));
              for (int row = 0; row < rows; row++) {
                out.write(line(Randomness.of(0).branch(row).uniforms(9)).getBytes(UTF_8));
              }
            });
    return file;
  }

  /** The answer is the mean of each column of numbers. */
  private Workload.Outcome reading(Path file) {
    Table read = harness.neboa().read(file);
    Rate rate = harness.time(read.rows(), () -> harness.neboa().read(file));
    return new Workload.Outcome(
        List.of(new Measurement("reading", "rows", rate, 0, DType.FLOAT64)),
        IntStream.range(0, 5).mapToDouble(i -> read.known(i).average().orElseThrow()).toArray());
  }

  private static String line(double[] u) {
    return String.format(
        Locale.ROOT,
        "%d,%.2f,%.6f,%d,%s,city %d,%s,%s\n",
        18 + (int) (72 * u[0]),
        -80 * Math.log(u[1]),
        8 * u[2] - 4,
        (int) (-3 * Math.log(u[3])),
        u[4] < 0.1 ? "" : Math.round(10 + 40 * u[5]) / 10.0,
        (int) (40 * u[6]),
        u[7] < 0.5 ? "yes" : "no",
        LocalDate.of(2020, 1, 1).plusDays((int) (1500 * u[8])));
  }

  /** Labels and then reals. A label is one of some equally frequent ranges of a real. */
  private Table mixed(int count) {
    Table reals = harness.clusters(count, LABELS.length + REALS, "train");
    List<Column> columns = new ArrayList<>(reals.schema().columns());
    double[][] rows = IntStream.range(0, count).mapToObj(reals::row).toArray(double[][]::new);
    for (int i = 0; i < LABELS.length; i++) {
      double[] sorted = reals.known(i).sorted().toArray();
      columns.set(
          i,
          Column.categorical(
              "x" + i, IntStream.range(0, LABELS[i]).mapToObj(label -> "level " + label).toList()));
      for (double[] row : rows) {
        row[i] = Math.floorDiv(Arrays.binarySearch(sorted, row[i]) * LABELS[i], count);
      }
    }
    return Table.of(reals.schema().withColumns(columns), rows);
  }
}
