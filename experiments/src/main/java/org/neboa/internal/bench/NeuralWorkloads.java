package org.neboa.internal.bench;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.conditioning.KeyedDraws;

/** The workloads that train by gradient. Each peer trains on the first of our rows. */
final class NeuralWorkloads {
  private static final int ROWS = 20_000;
  private static final int PEER_ROWS = 2000;
  private static final int CHECKED_ROWS = 256;

  /** The labels' counts and the number of reals are those of the Adult census table. */
  private static final int[] LABELS = {7, 16, 7, 14, 6, 5, 2, 41, 2};

  private static final int REALS = 6;

  private NeuralWorkloads() {}

  static double[] nade(Harness harness) {
    Table rows = harness.bits(ROWS);
    Harness.Trained trained = harness.train("nade", Settings.defaults(), rows);
    FittedModel model = trained.model();
    Table scored = rows.head(5000);
    Table one = rows.head(1);
    // Samples are drawn in whole blocks, so another count would time rows that are thrown away.
    int drawn = harness.rows(2 * KeyedDraws.longestBlock(rows.schema()));
    double product = 2 * rows.width() * trained.setting("hidden");
    harness.add("training", trained.rate(), 3 * product);
    harness.timeRows("scoring", scored.rows(), product, () -> model.score(scored));
    harness.timeRows("sampling", drawn, product, () -> model.sample(drawn));
    harness.timeRows("scoring one row", 1, product, () -> model.score(one));
    return scores(harness, model.model(), rows, PEER_ROWS);
  }

  static double[] denseNade(Harness harness) {
    int width = harness.bits(1).width();
    double[][] halves = new double[harness.rows(5000)][];
    Arrays.setAll(
        halves, r -> Arrays.stream(Randomness.of(r).uniforms(width)).map(Math::rint).toArray());
    return nadeTraining(harness, Table.of(halves), harness.neboa().configuration());
  }

  static double[] nadeOnTensorFlow(Harness harness) {
    Configuration tensorFlow = harness.neboa().configuration().with("backend", "tensorflow");
    return nadeTraining(harness, harness.bits(PEER_ROWS), tensorFlow);
  }

  private static double[] nadeTraining(Harness harness, Table rows, Configuration configuration) {
    Harness.Trained trained = harness.train("nade", Settings.defaults(), rows, configuration, 1);
    harness.add("training", trained.rate(), 6 * rows.width() * trained.setting("hidden"));
    return scores(harness, trained.model().model(), rows, PEER_ROWS);
  }

  /** Only training is timed, so the estimate of log Z is made with few annealing levels. */
  static double[] rbm(Harness harness) {
    Table rows = harness.bits(ROWS);
    Harness.Trained trained =
        harness.train("rbm", Settings.of("k", 1).with("ais-levels", 10), rows);
    harness.add("training", trained.rate(), 10 * rows.width() * trained.setting("hidden"));
    harness.saveForPeer("train", rows.toArray().cast(FLOAT32));
    LatentFeatures latent = trained.model().as(LatentFeatures.class, "has no hidden units");
    return latent.features(rows.head(100), harness.neboa().engine()).toDoubles();
  }

  static double[] deepNade(Harness harness) {
    Table rows = harness.bits(ROWS);
    Settings settings = Settings.of("batch", 250).with("layers", 2);
    Harness.Trained trained = harness.train("deep-nade", settings, rows);
    FittedModel model = trained.model();
    Table scored = rows.head(1024);
    int D = rows.width();
    double H = trained.setting("hidden");
    harness.add("training", trained.rate(), 14 * D * H + 6 * H * H);
    harness.timeRows("scoring", scored.rows(), D * (2 * H * H + 4 * H), () -> model.score(scored));
    // A model holds the seed of its orderings. If this were wrong, the peer's scores would differ.
    long seed = model.model().snapshot().array("orderings_seed", Shape.of(1)).toLongs()[0];
    int[] order = Randomness.of(seed).branch("orderings").branch(0).permutation(D);
    harness.saveForPeer("order", Array.indices(order));
    return scores(harness, model.model(), rows, scored.rows());
  }

  static double[] rnade(Harness harness) {
    Table rows = harness.clusters(harness.rows(ROWS), 32, "train");
    Harness.Trained trained = harness.train("rnade", Settings.defaults(), rows);
    double perUnit = 3 * trained.setting("components") + 1;
    harness.add("training", trained.rate(), 6 * rows.width() * trained.setting("hidden") * perUnit);
    return scores(harness, trained.model().model(), rows, PEER_ROWS);
  }

  static double[] pixelCnn(Harness harness) {
    Family family = harness.neboa().family("conv-nade");
    return perCore(harness, family, Settings.of("running-sum", false), 1024);
  }

  static double[] transformer(Harness harness) {
    return perCore(harness, new PixelTransformer(), Settings.of("learning-rate", 0.001), 256);
  }

  private static double[] perCore(Harness harness, Family family, Settings own, int count) {
    Table rows = harness.bits(count);
    return scores(harness, harness.trainPerCore(family, own.with("batch", 16), rows), rows, 16);
  }

  /** Those of the first rows, which the peer must match. */
  private static double[] scores(Harness harness, Model model, Table rows, int count) {
    harness.saveForPeer("train", rows.head(10_000).toArray());
    harness.saveForPeer("scored", rows.head(count).toArray());
    return model.score(rows.head(count), harness.neboa().engine()).logDensities();
  }

  /** The peer is given the rows encoded. Its loss must equal ours under the same random numbers. */
  static double[] table(Harness harness) {
    // Under 1,000 rows, rare labels would be pooled, which the peer does not do.
    Table rows = mixed(harness, Math.max(1000, harness.rows(ROWS)));
    Harness.Trained trained = harness.train("table", Settings.of("rules", false), rows);
    TrainedModel network = trained.model().as(TrainedModel.class, "has no loss");
    Named<Array> weights = network.parameters();
    double blocks = 4 * Math.pow(trained.setting("hidden"), 2) * trained.setting("layers");
    int ends = 2 * (weights.get("first_W").shape().size() + weights.get("last_W").shape().size());
    harness.add("training", trained.rate(), 3 * (blocks + ends));
    int n = rows.rows();
    harness.timeRows("sampling", n, rows.width() * blocks + ends, () -> trained.model().sample(n));

    Objective objective = network.objective();
    DType type = harness.neboa().engine().precision(FLOAT32);
    Shape cells = Shape.of(CHECKED_ROWS, rows.width());
    Step lossAndDraws =
        (p, in) -> {
          Draws again = new Draws(in.get("seed"));
          Stream<Shape> shapes = Stream.of(cells.with(1, 1), cells.with(1, 1), cells, cells, cells);
          List<Tensor> uniforms = shapes.map(shape -> again.uniform(type, shape)).toList();
          Tensor loss = objective.loss(p, in.get("rows"), new Draws(in.get("seed")));
          return Step.Result.of("loss", loss).and("uniforms", Tensor.concat(1, uniforms));
        };
    IntFunction<Array> first =
        count -> objective.encode(rows, IntStream.range(0, count).toArray(), type);
    Named<Array> inputs =
        Named.of("rows", first.apply(CHECKED_ROWS)).with("seed", Randomness.of(0).seed());
    Named<Array> checked = harness.neboa().engine().run(weights, lossAndDraws, inputs);
    harness.saveForPeer("train", first.apply(n));
    harness.saveForPeer("uniforms", checked.get("uniforms"));
    harness.saveForPeer("labels", Array.indices(LABELS));
    return checked.get("loss").toDoubles();
  }

  /** Labels and then reals. A label is one of some equally frequent ranges of a real. */
  static Table mixed(Harness harness, int count) {
    Table reals = harness.clusters(count, LABELS.length + REALS, "train");
    List<Column> columns = new ArrayList<>(reals.schema().columns());
    double[][] rows = IntStream.range(0, count).mapToObj(reals::row).toArray(double[][]::new);
    for (int i = 0; i < LABELS.length; i++) {
      double[] sorted = reals.known(i).sorted().toArray();
      List<String> labels = IntStream.range(0, LABELS[i]).mapToObj(k -> "level " + k).toList();
      columns.set(i, Column.categorical("x" + i, labels));
      for (double[] row : rows) {
        row[i] = Math.floorDiv(Arrays.binarySearch(sorted, row[i]) * LABELS[i], count);
      }
    }
    return Table.of(reals.schema().withColumns(columns), rows);
  }
}
