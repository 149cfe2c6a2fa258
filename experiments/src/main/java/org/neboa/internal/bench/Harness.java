package org.neboa.internal.bench;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.neboa.Configuration;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Randomness;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.datasets.internal.tables.arrays.Npy;
import org.neboa.domain.internal.evaluation.Candidate;

/** Times a workload, generates its rows, and saves its inputs in the folder that the peer reads. */
record Harness(Bench bench, Path folder) {
  private static final int WARM_UP_EPOCHS = 2;
  private static final int CLUSTERS = 10;

  /** The clock of processor time may tick only a hundred times a second. */
  private static final int LEAST_CELLS_IN_A_RUN = 20_000;

  record Trained(FittedModel model, Rate rate) {
    int setting(String name) {
      return Integer.parseInt(
          requireNonNull(model.model().snapshot().settings().asMap().get(name)));
    }
  }

  record TrainedModel(Model model, Rate rate) {}

  Neboa neboa() {
    return bench.neboa();
  }

  int rows(int usual) {
    return Math.min(usual, bench.maxRows());
  }

  /**
   * Rows a second over whole epochs of a fit, with their validation on a fifth as many rows and
   * their checkpoints.
   */
  Trained train(String family, Settings own, Table rows, Configuration configuration) {
    return train(family, own, rows, configuration, 1);
  }

  Trained train(
      String family, Settings own, Table rows, Configuration configuration, int epochsPerRun) {

    Settings settings = timedSettings(neboa().family(family), own, epochsPerRun);
    List<Long> ends = new ArrayList<>();
    try (Neboa timed = Neboa.open(configuration, clock(System::nanoTime, ends))) {
      FitOptions options =
          FitOptions.of(settings)
              .withValidation(rows.spread(Math.max(1, rows.rows() / 5)))
              .withoutPercentiles()
              .withCheckpoint(folder.resolve("checkpoint"), false);
      FittedModel model = neboa().restore(timed.fit(family, options, rows).model().snapshot());
      model.save(folder.resolve("model.neboa"));
      return new Trained(model, rate(family, ends, rows.rows(), epochsPerRun));
    }
  }

  /**
   * Rows for each second of processor time, summed over all the process's threads. The family need
   * not be installed, and no checkpoints are written.
   */
  TrainedModel trainPerCore(Family family, Settings own, Table rows) {
    List<Long> ends = new ArrayList<>();
    LongSupplier used =
        () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    FitContext context =
        new FitContext(neboa().engine(), neboa().configuration().seed())
            .withValidation(rows.spread(Math.max(1, rows.rows() / 5)))
            .withProgress(clock(used, ends));
    int epochsPerRun = Math.max(1, LEAST_CELLS_IN_A_RUN / rows.rows() / rows.width());
    Model model = family.estimator(timedSettings(family, own, epochsPerRun)).fit(rows, context);
    ModelFiles.write(
        new SavedModel(model.snapshot(), Optional.empty()),
        OutputFile.at(folder.resolve("model.neboa")));
    return new TrainedModel(model, rate(family.name(), ends, rows.rows(), epochsPerRun));
  }

  private Settings timedSettings(Family family, Settings own, int epochsPerRun) {
    int epochs = (bench.repeats() + WARM_UP_EPOCHS) * epochsPerRun;
    return Candidate.withItsOwn(
            family,
            own.with(bench.settings().asMap()).with("epochs", epochs).with("patience", epochs))
        .settings();
  }

  private Rate rate(String family, List<Long> ends, int rows, int epochsPerRun) {
    // EM stops early if it converges.
    int runs = Math.min(bench.repeats() + WARM_UP_EPOCHS, ends.size() / epochsPerRun);
    if (runs <= WARM_UP_EPOCHS) {
      throw new InputException(family + " converged before it could be timed; give it more rows");
    }
    return Rate.of(
        IntStream.range(WARM_UP_EPOCHS, runs)
            .mapToObj(
                run ->
                    1e9
                        * rows
                        * epochsPerRun
                        / (ends.get((run + 1) * epochsPerRun - 1)
                            - ends.get(run * epochsPerRun - 1)))
            .toList());
  }

  Rate time(int amount, Runnable work) {
    return Rate.timing(amount, bench.repeats(), work);
  }

  void saveForPeer(String name, Array array) {
    OutputFile.at(folder.resolve(name + ".npy")).write(out -> out.write(Npy.encode(array)));
  }

  /** Rows from normals that overlap, so that EM takes many iterations. */
  Table clusters(int rows, int columns, String purpose) {
    double[] centres = Randomness.of(0).normals(CLUSTERS * columns);
    Table.Builder table = new Table.Builder(Schema.real(columns), rows);
    for (int r = 0; r < rows; r++) {
      double[] row = Randomness.of(0).branch(purpose).branch(r).normals(columns);
      int first = r % CLUSTERS * columns;
      Arrays.setAll(row, i -> row[i] + centres[first + i] / 3);
      table.add(row);
    }
    return table.build();
  }

  private static Progress clock(LongSupplier nanoseconds, List<Long> epochEnds) {
    return new Progress() {
      @Override
      public Task begin(String title, long steps) {
        return new Task() {
          @Override
          public void milestone(String status) {
            epochEnds.add(nanoseconds.getAsLong());
          }
        };
      }
    };
  }
}
