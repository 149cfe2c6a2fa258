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

/** The workloads in float64: kernels, EM and exact inference. */
record ClassicalWork(Rig rig) {
  private static final int EM_ITERATIONS_IN_A_RUN = 5;

  /** Every variable at a multiple of this is observed. */
  private static final int EVIDENCE_SPACING = 7;

  Workload.Ours kde() {
    Table points = rig.clusters(rig.rows(20_000), 10, "train");
    Table queries = rig.clusters(rig.rows(2000), 10, "test");
    FittedModel model =
        rig.neboa()
            .fit("kde", FitOptions.of(Settings.of("bandwidth", 0.5)).withoutPercentiles(), points);
    rig.hand("train", points.toArray());
    rig.hand("scored", queries.toArray());
    rig.hand("bandwidth", Array.vector(0.5));
    return new Workload.Ours(
        List.of(
            new Measured(
                "scoring",
                "rows",
                rig.time(queries.rows(), () -> model.score(queries)),
                2.0 * points.rows() * points.width(),
                FLOAT64)),
        model.score(queries).logDensities());
  }

  Workload.Ours gmm() {
    Table rows = rig.clusters(rig.rows(100_000), 20, "train");
    Rig.Trained trained =
        rig.train(
            "gmm",
            Settings.of("components", 10).with("restarts", 1).with("tolerance", 0),
            rows,
            rig.neboa().configuration(),
            EM_ITERATIONS_IN_A_RUN);
    rig.hand("train", rows.toArray());
    return new Workload.Ours(
        List.of(
            new Measured(
                "EM",
                "rows",
                trained.rate(),
                4.0 * trained.setting("components") * rows.width() * rows.width(),
                FLOAT64)),
        trained.model().score(rows.head(1000)).logDensities());
  }

  /** Each question plans its own junction tree, on both sides. */
  Workload.Ours networks() {
    List<Measured> rates = new ArrayList<>();
    List<Double> answer = new ArrayList<>();
    Map<String, Object> questions = new LinkedHashMap<>();
    for (Path file : rig.bench().networks()) {
      FittedModel model = rig.neboa().load(file);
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
          new Measured(
              name, "questions", rig.time(1, () -> rig.neboa().infer(network, asked)), 0, FLOAT64));
      Named<Array> marginals = rig.neboa().infer(network, asked).marginals();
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
    OutputFile.at(rig.folder().resolve("questions.json"))
        .write(out -> out.write(new ObjectMapper().writeValueAsBytes(questions)));
    return new Workload.Ours(rates, answer);
  }
}
