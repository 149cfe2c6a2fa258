package org.neboa.internal.bench;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.api.Family;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.conditioning.KeyedDraws;

/**
 * The workloads that train by gradient. Each peer trains on the first of our rows, and must match
 * our scores.
 */
record NeuralWorkloads(Harness harness) {
  private static final String ROWS = "rows";
  private static final int PEER_ROWS = 2000;

  Workload.Outcome nade() {
    Table rows = harness.bench().bits().get().head(harness.rows(20_000));
    Harness.Trained trained =
        harness.train("nade", Settings.defaults(), rows, harness.neboa().configuration());
    FittedModel model = trained.model();
    Table scored = rows.head(5000);
    Table one = rows.head(1);
    // Samples are drawn in whole blocks, so another count would time rows that are thrown away.
    int drawn = harness.rows(2 * KeyedDraws.longestBlock(rows.schema()));
    double product = 2.0 * rows.width() * trained.setting("hidden");
    return withScores(
        model,
        rows,
        PEER_ROWS,
        float32("training", trained.rate(), 3 * product),
        float32("scoring", harness.time(scored.rows(), () -> model.score(scored)), product),
        float32("sampling", harness.time(drawn, () -> model.sample(drawn)), product),
        float32("scoring one row", harness.time(1, () -> model.score(one)), product));
  }

  Workload.Outcome denseNade() {
    int width = harness.bench().bits().get().width();
    double[][] halves =
        IntStream.range(0, harness.rows(5000))
            .mapToObj(
                row -> Arrays.stream(Randomness.of(row).uniforms(width)).map(Math::rint).toArray())
            .toArray(double[][]::new);
    return nadeTraining(Table.of(halves), harness.neboa().configuration());
  }

  Workload.Outcome nadeOnTensorFlow() {
    return nadeTraining(
        harness.bench().bits().get().head(harness.rows(PEER_ROWS)),
        harness.neboa().configuration().with("backend", "tensorflow"));
  }

  /** Only training is timed, so the estimate of log Z is made with few annealing levels. */
  Workload.Outcome rbm() {
    Table rows = harness.bench().bits().get().head(harness.rows(20_000));
    Harness.Trained trained =
        harness.train(
            "rbm",
            Settings.of("k", 1).with("ais-levels", 10),
            rows,
            harness.neboa().configuration());
    harness.saveForPeer("train", rows.toArray().cast(FLOAT32));
    return new Workload.Outcome(
        List.of(
            float32("training", trained.rate(), 10.0 * rows.width() * trained.setting("hidden"))),
        trained
            .model()
            .as(LatentFeatures.class, "has no hidden units")
            .features(rows.head(100), harness.neboa().engine())
            .toDoubles());
  }

  Workload.Outcome deepNade() {
    Table rows = harness.bench().bits().get().head(harness.rows(20_000));
    Harness.Trained trained =
        harness.train(
            "deep-nade",
            Settings.of("batch", 250).with("layers", 2),
            rows,
            harness.neboa().configuration());
    FittedModel model = trained.model();
    Table scored = rows.head(1024);
    harness.saveForPeer("order", Array.indices(firstOrdering(model.model().snapshot())));
    double D = rows.width();
    double H = trained.setting("hidden");
    return withScores(
        model,
        rows,
        scored.rows(),
        float32("training", trained.rate(), 14 * D * H + 6 * H * H),
        float32(
            "scoring",
            harness.time(scored.rows(), () -> model.score(scored)),
            D * (2 * H * H + 4 * H)));
  }

  Workload.Outcome rnade() {
    Table rows = harness.clusters(harness.rows(20_000), 32, "train");
    Harness.Trained trained =
        harness.train("rnade", Settings.defaults(), rows, harness.neboa().configuration());
    return withScores(
        trained.model(),
        rows,
        PEER_ROWS,
        float32(
            "training",
            trained.rate(),
            6.0
                * rows.width()
                * trained.setting("hidden")
                * (3 * trained.setting("components") + 1)));
  }

  Workload.Outcome pixelCnn() {
    return perCore(harness.neboa().family("conv-nade"), Settings.of("running-sum", false), 1024);
  }

  Workload.Outcome transformer() {
    return perCore(new PixelTransformer(), Settings.of("learning-rate", 0.001), 256);
  }

  private Workload.Outcome perCore(Family family, Settings own, int count) {
    Table rows = harness.bench().bits().get().head(harness.rows(count));
    Table scored = rows.head(16);
    Harness.TrainedModel trained = harness.trainPerCore(family, own.with("batch", 16), rows);
    harness.saveForPeer("train", rows.toArray());
    harness.saveForPeer("scored", scored.toArray());
    return new Workload.Outcome(
        List.of(new Measurement("training", "rows/core", trained.rate(), 0, FLOAT32)),
        trained.model().score(scored, harness.neboa().engine()).logDensities());
  }

  /**
   * A saved model holds the seed of its orderings. If this were wrong, the peer's scores would
   * differ.
   */
  private static int[] firstOrdering(Snapshot model) {
    long seed = model.array("orderings_seed", Shape.of(1)).toLongs()[0];
    return Randomness.of(seed).branch("orderings").branch(0).permutation(model.schema().width());
  }

  private Workload.Outcome nadeTraining(Table rows, Configuration configuration) {
    Harness.Trained trained = harness.train("nade", Settings.defaults(), rows, configuration);
    return withScores(
        trained.model(),
        rows,
        PEER_ROWS,
        float32("training", trained.rate(), 6.0 * rows.width() * trained.setting("hidden")));
  }

  private Workload.Outcome withScores(
      FittedModel model, Table rows, int scored, Measurement... rates) {
    harness.saveForPeer("train", rows.head(10_000).toArray());
    harness.saveForPeer("scored", rows.head(scored).toArray());
    return new Workload.Outcome(List.of(rates), model.score(rows.head(scored)).logDensities());
  }

  private static Measurement float32(String task, Rate rate, double operations) {
    return new Measurement(task, ROWS, rate, operations, FLOAT32);
  }
}
