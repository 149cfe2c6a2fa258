package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.domain.internal.privacy.PrivateFamily;
import org.neboa.domain.internal.verification.Grid;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.ContractSuite;
import org.neboa.domain.testing.Grids;
import org.neboa.domain.testing.NumberTables;
import org.neboa.domain.testing.SequenceContractSuite;
import org.neboa.internal.config.Families;

/** The contract suite on every installed family, on every backend, through real model files. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FamilyContractTest {
  private static final Table DATA = BitTables.chain(100, 5, 0.8, 1);
  private static final Table REALS = NumberTables.clusters(100, 1);
  private static final Settings BRIEF =
      Settings.of("epochs", 3).with("batch", 32).with("learning-rate", 0.1);

  /** Settings that reach each branch of a family. A new family fails here until it has some. */
  private static final Map<String, List<Settings>> ON_BITS =
      Map.of(
          "nade",
          List.of(
              BRIEF.with("hidden", 4),
              BRIEF.with("hidden", 3).with("activation", "relu").with("order", "random"),
              BRIEF
                  .with("hidden", 4)
                  .with("tied", true)
                  .with("order", "4,2,0,1,3")
                  .with("optimiser", "sgd"),
              BRIEF
                  .with("hidden", 4)
                  .with("direct", true)
                  .with("window", 2)
                  .with("window-hidden", 3)
                  .with("dropout", 0.2)
                  .with("averaging", 0.5)),
          "larc",
          List.of(BRIEF.with("order", "random")),
          "made",
          List.of(
              BRIEF
                  .with("hidden", 9)
                  .with("order", "random")
                  .with("centred", true)
                  .with("dropout", 0.2),
              BRIEF.with("hidden", 8).with("layers", 3).with("direct", false)),
          "deep-nade",
          List.of(
              BRIEF
                  .with("hidden", 6)
                  .with("layers", 1)
                  .with("centred", true)
                  .with("unobserved-floor", 0.5),
              BRIEF.with("hidden", 5).with("layers", 4).with("orderings", 3)),
          "nade-k",
          List.of(
              BRIEF.with("hidden", 4).with("k", 1).with("centred", true).with("all-passes", 0),
              BRIEF.with("hidden", 4).with("k", 3).with("layers", 2).with("orderings", 2)),
          "rbm",
          List.of(
              BRIEF.with("hidden", 3).with("burn-in", 30),
              BRIEF
                  .with("hidden", 7)
                  .with("persistent", false)
                  .with("k", 1)
                  .with("burn-in", 30)
                  .with("chains", 10_000)),
          "bayes-net",
          List.of(
              Settings.defaults(),
              Settings.of("structure", "x4->x0,x1->x0,x0->x2,x4->x3->x2"),
              Settings.of("structure", "h->x0,h->x1,x2->h,h->x4")
                  .with("hidden-variables", "h=3")
                  .with("epochs", 3)),
          "markov-net",
          List.of(
              BRIEF,
              BRIEF.with("method", "pseudo-likelihood").with("structure", "chow-liu"),
              BRIEF.with("method", "sml")),
          "bernoulli-mixture",
          List.of(Settings.of("components", 3).with("epochs", 10).with("restarts", 2)));

  private static final Settings GENTLE = BRIEF.with("learning-rate", 0.03).with("hidden", 4);
  private static final Settings NARROW =
      BRIEF.with("learning-rate", 0.03).with("channels", 2).with("radius", 1);
  private static final Settings BRIEF_EM =
      Settings.of("components", 2).with("epochs", 5).with("restarts", 1);

  private static final Map<String, List<Settings>> ON_REALS =
      Map.of(
          "histogram", List.of(binsOnTheGrid()),
          "kde",
              List.of(
                  Settings.defaults(),
                  Settings.of("kernel", "epanechnikov").with("bandwidth", "3,0,1,2.5")),
          "gmm",
              List.of(
                  BRIEF_EM,
                  BRIEF_EM.with("covariance", "diagonal"),
                  BRIEF_EM.with("covariance", "spherical")),
          "flow",
              List.of(
                  GENTLE.with("transforms", 2).with("bins", 4).with("learning-rate", 0.02),
                  GENTLE
                      .with("transforms", 1)
                      .with("layers", 1)
                      .with("min-scale", 0)
                      .with("dropout", 0)),
          "gaussian-net",
              List.of(Settings.of("bootstrap", 2), Settings.of("structure", "independent")),
          "rnade", List.of(GENTLE.with("components", 2).with("order", "1,0")),
          "rbm", List.of(GENTLE.with("visible", "gaussian").with("burn-in", 30)));

  private static final Map<String, List<Settings>> ON_MIXED_ROWS_WITH_BLANKS =
      Map.of(
          "deep-nade",
          List.of(GENTLE.with("components", 2).with("orderings", 2).with("unobserved-floor", 0.5)));

  /**
   * Samples keep to the training range, so they match the density only if it does too. Fills are
   * the network's alone, so it must learn what the trees do.
   */
  private static final Settings CLOSED =
      GENTLE.with("components", 2).with("layers", 1).with("unseen", false).with("epochs", 40);

  private static final List<Settings> FORESTS =
      List.of(Settings.of("unseen", false).with("trees", 3));

  private static final Settings SMALL_VAE =
      GENTLE.with("latents", 2).with("samples", 64).with("burn-in", 10);

  /** Finite differences see mean field's change unless it has converged. */
  private static final Settings SMALL_DBM =
      GENTLE.with("hidden", 3).with("mean-field", 12).with("burn-in", 20).with("ais-levels", 50);

  private static final Map<Table, Map<String, List<Settings>>> VARIANTS =
      Map.of(
          NumberTables.blanked(BitTables.chain(100, 6, 0.8, 2), 0.1, 1),
          Map.of("latent-tree", List.of(BRIEF.with("states", 3), BRIEF.with("states", 1))),
          ColumnTypes.asStates(NumberTables.mixed(100, 2).selectColumns(0, 1), "latent-tree"),
          Map.of("latent-tree", List.of(BRIEF)),
          NumberTables.mixed(200, 1).selectColumns(0, 1),
          Map.of("table", List.of(CLOSED, CLOSED.with("orderings", 3)), "forest", FORESTS),
          BitTables.chain(100, 4, 0.8, 1),
          Map.of(
              "table",
              List.of(CLOSED.with("layers", 2)),
              "forest",
              FORESTS,
              "vae",
              List.of(SMALL_VAE),
              "dbm",
              List.of(SMALL_DBM)),
          BitTables.chain(100, 6, 0.8, 1),
          Map.of(
              "conv-nade",
              List.of(
                  NARROW.with("width", 3).with("layers", 2).with("dropout", 0.2),
                  NARROW.with("layers", 1).with("running-sum", false).with("order", "random"))),
          roundedToTheGrid(),
          Map.of("table", List.of(CLOSED), "forest", FORESTS),
          DATA,
          ON_BITS,
          REALS,
          ON_REALS,
          NumberTables.blanked(NumberTables.mixed(100, 1), 0.1, 1),
          ON_MIXED_ROWS_WITH_BLANKS,
          NumberTables.blanked(DATA, 0.1, 1),
          Map.of(
              "deep-nade",
              List.of(GENTLE),
              "bayes-net",
              List.of(Settings.of("epochs", 3)),
              "vae",
              List.of(SMALL_VAE.with("layers", 0).with("draws", 1).with("dropout", 0.2))));

  private static final Map<String, List<Settings>> ON_SEQUENCES =
      Map.of(
          "hmm",
          List.of(Settings.of("states", 3).with("epochs", 5).with("restarts", 1)),
          "rnn-nade",
          List.of(GENTLE.with("recurrent", 3).with("window", 4)),
          "forest",
          FORESTS,
          "table",
          List.of(CLOSED.with("epochs", 10)));

  @TempDir static Path folder;
  private final List<Engine> engines =
      Stream.concat(
              Arrays.stream(Engines.values()).map(engine -> engine.open(FLOAT64)),
              Stream.of(ReferenceBackend.engine()))
          .toList();

  @AfterAll
  void close() {
    engines.forEach(Engine::close);
  }

  /** A private fit cannot be repeated, so its own tests hold its model to enumeration. */
  @Test
  void noFamilyIsLeftOut() {
    assertThat(
            Stream.concat(VARIANTS.values().stream(), Stream.of(ON_SEQUENCES))
                .flatMap(variants -> variants.keySet().stream()))
        .containsAll(
            Families.installed().all().stream()
                .filter(family -> !(family instanceof PrivateFamily))
                .map(Family::name)
                .toList());
  }

  @TestFactory
  Stream<DynamicContainer> greyPixels() {
    return Stream.of(checks("conv-nade", NARROW.with("layers", 1).with("components", 2), greys()));
  }

  @TestFactory
  Stream<DynamicContainer> everyFamily() {
    return VARIANTS.entrySet().stream()
        .flatMap(
            table ->
                table.getValue().entrySet().stream()
                    .flatMap(
                        family ->
                            family.getValue().stream()
                                .map(
                                    settings ->
                                        checks(family.getKey(), settings, table.getKey()))));
  }

  @TestFactory
  Stream<DynamicContainer> sequences() {
    Table data = SequenceContractSuite.bits(80, 1);
    return ON_SEQUENCES.entrySet().stream()
        .flatMap(
            family ->
                family.getValue().stream()
                    .map(
                        settings ->
                            DynamicContainer.dynamicContainer(
                                family.getKey(),
                                new SequenceContractSuite(
                                        Families.installed().named(family.getKey()),
                                        settings,
                                        data,
                                        engines,
                                        FamilyContractTest::throughAFile)
                                    .checks())));
  }

  private DynamicContainer checks(String family, Settings settings, Table data) {
    return DynamicContainer.dynamicContainer(
        family + " " + settings,
        new ContractSuite(
                Families.installed().named(family),
                settings,
                data,
                engines,
                FamilyContractTest::throughAFile)
            .checks());
  }

  /** A sum over a grid integrates steps only if they lie between its points. */
  private static Settings binsOnTheGrid() {
    Grid grid = Grids.around(REALS);
    IntToDoubleFunction edge =
        column -> grid.rows().get(0, column) - grid.axes().get(column).step() / 2;
    return Settings.of("origin", edge.applyAsDouble(0) + "," + edge.applyAsDouble(1))
        .with("bandwidth", 5 * grid.axes().get(0).step() + "," + 10 * grid.axes().get(1).step());
  }

  /**
   * The same for a density that is flat in each rounding cell: here the grid's points are the
   * cells' middles.
   */
  private static Table roundedToTheGrid() {
    double[][] rows =
        IntStream.range(0, REALS.rows()).mapToObj(REALS::row).toArray(double[][]::new);
    rows[0] = new double[] {100, 108};
    rows[1] = new double[] {108, 100};
    Arrays.stream(rows)
        .forEach(row -> Arrays.setAll(row, i -> (3 + Math.rint((row[i] - 100) / 8 * 39)) * 4 / 10));
    return NumberTables.reals(rows);
  }

  /** Two pixels of five levels, of which the second is near the first. */
  private static Table greys() {
    double[][] rows =
        IntStream.range(0, 100)
            .mapToObj(r -> new double[] {r * r % 5, (r * r + r % 2) % 5})
            .toArray(double[][]::new);
    return Table.of(Schema.of(Column.integer("left"), Column.integer("right")), rows);
  }

  private static Snapshot throughAFile(Snapshot snapshot) {
    Path file = folder.resolve("model.neboa");
    ModelFiles.write(new SavedModel(snapshot, Optional.empty()), OutputFile.at(file));
    return ModelFiles.read(file).snapshot();
  }
}
