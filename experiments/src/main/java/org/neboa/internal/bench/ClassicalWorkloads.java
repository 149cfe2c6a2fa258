package org.neboa.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.datasets.internal.io.OutputFile;

/** The workloads without gradients: matrix products, KDE, EM, exact inference and reading files. */
final class ClassicalWorkloads {
  private static final int EM_ITERATIONS_PER_RUN = 5;
  private static final double BANDWIDTH = 0.5;

  /** The variables whose index is a multiple of this are observed. */
  private static final int EVIDENCE_SPACING = 7;

  private static final Step FIRST_ROW_OF_PRODUCT =
      (m, in) -> {
        Tensor product = m.get("a").matmul(m.get("b")).matmul(m.get("a")).matmul(m.get("b"));
        return Step.Result.of("row", product.slice(0, 0, 1));
      };

  private ClassicalWorkloads() {}

  /** Three products of large square matrices: the most arithmetic that a backend can do. */
  static double[] products(Harness harness) {
    int side = harness.rows(1024);
    DType type = harness.type();
    Array matrix = Array.of(Shape.of(side, side), Randomness.of(0).normals(side * side)).cast(type);
    harness.saveForPeer("matrix", matrix);
    try (Session session = harness.neboa().engine().open(Named.of("a", matrix).with("b", matrix))) {
      Runnable work = () -> session.run(FIRST_ROW_OF_PRODUCT, Named.none());
      harness.add(type.toString(), "GFLOP", harness.time(6 * Math.pow(side, 3) / 1e9, work));
      return session.run(FIRST_ROW_OF_PRODUCT, Named.none()).get("row").toDoubles();
    }
  }

  static double[] kde(Harness harness) {
    Table points = harness.clusters(harness.rows(20_000), 10, "train");
    Table queries = harness.clusters(harness.rows(2000), 10, "test");
    FitOptions options = FitOptions.of(Settings.of("bandwidth", BANDWIDTH)).withoutPercentiles();
    FittedModel model = harness.neboa().fit("kde", options, points);
    double operations = 2.0 * points.rows() * points.width();
    harness.timeRows("scoring", queries.rows(), operations, () -> model.score(queries));
    harness.saveForPeer("train", points.toArray());
    harness.saveForPeer("scored", queries.toArray());
    harness.saveForPeer("bandwidth", Array.vector(BANDWIDTH));
    return model.score(queries).logDensities();
  }

  static double[] gmm(Harness harness) {
    int D = 20;
    Table rows = harness.clusters(harness.rows(100_000), D, "train");
    Settings settings = Settings.of("components", 10).with("restarts", 1).with("tolerance", 0);
    Harness.Trained trained =
        harness.train(
            "gmm", settings, rows, harness.neboa().configuration(), EM_ITERATIONS_PER_RUN);
    harness.add("EM", trained.rate(), 4 * trained.setting("components") * D * D);
    harness.saveForPeer("train", rows.toArray());
    return trained.model().score(rows.head(1000)).logDensities();
  }

  /** Both neboa and the peer build a new junction tree for each query. */
  static double[] networks(Harness harness) {
    record Question(String file, Map<String, String> evidence, List<String> variables) {}
    Map<String, Question> questions = new LinkedHashMap<>();
    DoubleStream.Builder answer = DoubleStream.builder();
    for (Path file : harness.bench().networks()) {
      FittedModel model = harness.neboa().load(file);
      Network network = model.network();
      List<String> names = network.variables().names();
      Table drawn = model.sample(1);
      Query query = Query.of(Query.Task.MAR);
      for (int i = 0; i < names.size(); i += EVIDENCE_SPACING) {
        query =
            query.given(names.get(i), network.variables().columns().get(i).spell(drawn.get(0, i)));
      }
      Query asked = query;
      String name = String.valueOf(file.getFileName()).replaceFirst("\\..*", "");
      harness.add(name, "questions", harness.time(1, () -> harness.neboa().infer(network, asked)));
      Named<Array> marginals = harness.neboa().infer(network, asked).marginals();
      names.forEach(variable -> Arrays.stream(marginals.get(variable).toDoubles()).forEach(answer));
      questions.put(name, new Question(file.toAbsolutePath().toString(), asked.evidence(), names));
    }
    OutputFile.at(harness.folder().resolve("questions.json"))
        .write(out -> out.write(new ObjectMapper().writeValueAsBytes(questions)));
    return answer.build().toArray();
  }

  static double[] csv(Harness harness) {
    return reading(harness, csvFile(harness));
  }

  static double[] parquet(Harness harness) {
    Path file = harness.folder().resolve("rows.parquet");
    harness.neboa().write(harness.neboa().read(csvFile(harness)), file);
    return reading(harness, file);
  }

  /** The answer is the mean of each column of numbers. */
  private static double[] reading(Harness harness, Path file) {
    Table read = harness.neboa().read(file);
    harness.timeRows("reading", read.rows(), 0, () -> harness.neboa().read(file));
    return IntStream.range(0, 5).mapToDouble(i -> read.known(i).average().orElseThrow()).toArray();
  }

  private static Path csvFile(Harness harness) {
    Path file = harness.folder().resolve("rows.csv");
    OutputFile.at(file)
        .write(
            out -> {
              out.write("age,amount,score,items,rating,city,member,day\n".getBytes(UTF_8));
              for (int row = 0; row < harness.rows(1_000_000); row++) {
                out.write(line(Randomness.of(0).branch(row).uniforms(9)).getBytes(UTF_8));
              }
            });
    return file;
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
}
