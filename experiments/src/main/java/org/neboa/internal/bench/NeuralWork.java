package org.neboa.internal.bench;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;

/**
 * The workloads that train by gradient. Each peer trains on the first of our rows, and must match
 * our scores.
 */
record NeuralWork(Rig rig) {
  private static final String ROWS = "rows";
  private static final int PEER_ROWS = 2000;

  Workload.Ours nade() {
    Table rows = rig.bench().bits().get().head(rig.rows(20_000));
    Rig.Trained trained = rig.train("nade", Settings.defaults(), rows, rig.neboa().configuration());
    FittedModel model = trained.model();
    Table scored = rows.head(5000);
    Table one = rows.head(1);
    double product = 2.0 * rows.width() * trained.setting("hidden");
    return answered(
        model,
        rows,
        PEER_ROWS,
        narrow("training", trained.rate(), 3 * product),
        narrow("scoring", rig.time(scored.rows(), () -> model.score(scored)), product),
        narrow("sampling", rig.time(scored.rows(), () -> model.sample(scored.rows())), product),
        narrow("scoring one row", rig.time(1, () -> model.score(one)), product));
  }

  Workload.Ours denseNade() {
    int width = rig.bench().bits().get().width();
    double[][] halves =
        IntStream.range(0, rig.rows(5000))
            .mapToObj(
                row -> Arrays.stream(Randomness.of(row).uniforms(width)).map(Math::rint).toArray())
            .toArray(double[][]::new);
    return nadeTraining(Table.of(halves), rig.neboa().configuration());
  }

  Workload.Ours nadeOnTensorFlow() {
    return nadeTraining(
        rig.bench().bits().get().head(rig.rows(PEER_ROWS)),
        rig.neboa().configuration().with("backend", "tensorflow"));
  }

  /** Log Z is no part of training, so its annealing is cut short. */
  Workload.Ours rbm() {
    Table rows = rig.bench().bits().get().head(rig.rows(20_000));
    Rig.Trained trained =
        rig.train(
            "rbm", Settings.of("k", 1).with("ais-levels", 10), rows, rig.neboa().configuration());
    rig.hand("train", rows.toArray().cast(FLOAT32));
    return new Workload.Ours(
        List.of(
            narrow("training", trained.rate(), 10.0 * rows.width() * trained.setting("hidden"))),
        trained
            .model()
            .as(LatentFeatures.class, "has no hidden units")
            .features(rows.head(100), rig.neboa().engine())
            .toDoubles());
  }

  Workload.Ours deepNade() {
    Table rows = rig.bench().bits().get().head(rig.rows(20_000));
    Rig.Trained trained =
        rig.train(
            "deep-nade",
            Settings.of("batch", 250).with("layers", 2),
            rows,
            rig.neboa().configuration());
    FittedModel model = trained.model();
    Table scored = rows.head(1024);
    rig.hand("order", Array.indices(OrderingEnsemble.restore(model.model().snapshot()).order(0)));
    double D = rows.width();
    double H = trained.setting("hidden");
    return answered(
        model,
        rows,
        scored.rows(),
        narrow("training", trained.rate(), 14 * D * H + 6 * H * H),
        narrow(
            "scoring",
            rig.time(scored.rows(), () -> model.score(scored)),
            D * (2 * H * H + 4 * H)));
  }

  Workload.Ours rnade() {
    Table rows = rig.clusters(rig.rows(20_000), 32, "train");
    Rig.Trained trained =
        rig.train("rnade", Settings.defaults(), rows, rig.neboa().configuration());
    return answered(
        trained.model(),
        rows,
        PEER_ROWS,
        narrow(
            "training",
            trained.rate(),
            6.0
                * rows.width()
                * trained.setting("hidden")
                * (3 * trained.setting("components") + 1)));
  }

  private Workload.Ours nadeTraining(Table rows, Configuration configuration) {
    Rig.Trained trained = rig.train("nade", Settings.defaults(), rows, configuration);
    return answered(
        trained.model(),
        rows,
        PEER_ROWS,
        narrow("training", trained.rate(), 6.0 * rows.width() * trained.setting("hidden")));
  }

  private Workload.Ours answered(FittedModel model, Table rows, int scored, Measured... rates) {
    rig.hand("train", rows.head(10_000).toArray());
    rig.hand("scored", rows.head(scored).toArray());
    return new Workload.Ours(List.of(rates), model.score(rows.head(scored)).logDensities());
  }

  private static Measured narrow(String task, Rate rate, double operations) {
    return new Measured(task, ROWS, rate, operations, FLOAT32);
  }
}
