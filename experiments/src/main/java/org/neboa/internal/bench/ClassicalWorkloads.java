package org.neboa.internal.bench;

import static org.neboa.api.tensor.DType.FLOAT64;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.api.Column;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.datasets.internal.io.OutputFile;

/** The workloads in float64: kernel density estimates, EM and exact inference. */
record ClassicalWorkloads(Harness harness) {
  private static final int EM_ITERATIONS_PER_RUN = 5;

  /** The variables whose index is a multiple of this are observed. */
  private static final int EVIDENCE_SPACING = 7;

  Workload.Outcome kde() {
    Table points = harness.clusters(harness.rows(20_000), 10, "train");
    Table queries = harness.clusters(harness.rows(2000), 10, "test");
    FittedModel model =
        harness
            .neboa()
            .fit("kde", FitOptions.of(Settings.of("bandwidth", 0.5)).withoutPercentiles(), points);
    harness.saveForPeer("train", points.toArray());
    harness.saveForPeer("scored", queries.toArray());
    harness.saveForPeer("bandwidth", Array.vector(0.5));
    return new Workload.Outcome(
        List.of(
            new Measurement(
                "scoring",
                "rows",
                harness.time(queries.rows(), () -> model.score(queries)),
                2.0 * points.rows() * points.width(),
                FLOAT64)),
        model.score(queries).logDensities());
  }

  Workload.Outcome gmm() {
    Table rows = harness.clusters(harness.rows(100_000), 20, "train");
    Harness.Trained trained =
        harness.train(
            "gmm",
            Settings.of("components", 10).with("restarts", 1).with("tolerance", 0),
            rows,
            harness.neboa().configuration(),
            EM_ITERATIONS_PER_RUN);
    harness.saveForPeer("train", rows.toArray());
    return new Workload.Outcome(
        List.of(
            new Measurement(
                "EM",
                "rows",
                trained.rate(),
                4.0 * trained.setting("components") * rows.width() * rows.width(),
                FLOAT64)),
        trained.model().score(rows.head(1000)).logDensities());
  }

  /** Both neboa and the peer build a new junction tree for each query. */
  Workload.Outcome networks() {
    List<Measurement> rates = new ArrayList<>();
    List<Double> answer = new ArrayList<>();
    Map<String, Object> questions = new LinkedHashMap<>();
    for (Path file : harness.bench().networks()) {
      FittedModel model = harness.neboa().load(file);
      Network network = model.network();
      List<Column> variables = network.variables().columns();
      Table drawn = model.sample(1);
      Map<String, String> evidence = new LinkedHashMap<>();
      Query query = Query.of(Query.Task.MAR);
      for (int i = 0; i < variables.size(); i += EVIDENCE_SPACING) {
        evidence.put(variables.get(i).name(), variables.get(i).spell(drawn.get(0, i)));
        query = query.given(variables.get(i).name(), variables.get(i).spell(drawn.get(0, i)));
      }
      Query asked = query;
      String name = String.valueOf(file.getFileName()).replaceFirst("\\..*", "");
      rates.add(
          new Measurement(
              name,
              "questions",
              harness.time(1, () -> harness.neboa().infer(network, asked)),
              0,
              FLOAT64));
      Named<Array> marginals = harness.neboa().infer(network, asked).marginals();
      variables.forEach(
          variable ->
              Arrays.stream(marginals.get(variable.name()).toDoubles()).forEach(answer::add));
      questions.put(
          name,
          Map.of(
              "file",
              file.toAbsolutePath().toString(),
              "evidence",
              evidence,
              "variables",
              network.variables().names()));
    }
    OutputFile.at(harness.folder().resolve("questions.json"))
        .write(out -> out.write(new ObjectMapper().writeValueAsBytes(questions)));
    return new Workload.Outcome(rates, answer);
  }
}
