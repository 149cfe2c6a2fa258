package org.neboa.internal.bench;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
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
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Randomness;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.Packing;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.datasets.internal.tables.arrays.Npy;
import org.neboa.domain.internal.evaluation.Candidate;

/** Times a workload, generates its rows, and saves its inputs in the folder that the peer reads. */
record Harness(Bench bench, Path folder, DType type, List<Measurement> measured) {
  private static final int WARM_UP_RUNS = 2;
  private static final int CLUSTERS = 10;

  /** Short work is repeated until a run lasts this long. */
  private static final long LEAST_NANOS = 500_000_000;

  /** The clock of processor time may tick only a hundred times a second. */
  private static final int LEAST_CELLS_IN_A_RUN = 20_000;

  /** Our rate in units a second, and a unit's multiplications and additions if dense, or 0. */
  record Measurement(String task, String unit, Rate rate, double operations) {}

  record Trained(FittedModel model, Rate rate) {
    double setting(String name) {
      return Double.parseDouble(
          requireNonNull(model.model().snapshot().settings().asMap().get(name)));
    }
  }

  Neboa neboa() {
    return bench.neboa();
  }

  int rows(int usual) {
    return Math.min(usual, bench.maxRows());
  }

  Table bits(int usual) {
    return bench.bits().get().head(rows(usual));
  }

  void add(String task, Rate rate, double operations) {
    measured.add(new Measurement(task, "rows", rate, operations));
  }

  void add(String task, String unit, Rate rate) {
    measured.add(new Measurement(task, unit, rate, 0));
  }

  void timeRows(String task, int rows, double operations, Runnable work) {
    add(task, time(rows, work), operations);
  }

  Rate time(double amount, Runnable work) {
    double[] runs = new double[WARM_UP_RUNS + bench.repeats()];
    for (int run = 0; run < runs.length; run++) {
      long start = System.nanoTime();
      int calls = 0;
      do {
        work.run();
        calls++;
      } while (System.nanoTime() - start < LEAST_NANOS);
      runs[run] = amount * calls * 1e9 / (System.nanoTime() - start);
    }
    return Rate.of(Arrays.stream(runs).skip(WARM_UP_RUNS));
  }

  Trained train(String family, Settings own, Table rows) {
    return train(family, own, rows, neboa().configuration(), 1);
  }

  /** Rows a second over whole epochs, with checkpoints and validation on a fifth as many rows. */
  Trained train(
      String family, Settings own, Table rows, Configuration configuration, int epochsPerRun) {
    EpochClock clock = new EpochClock(System::nanoTime, epochsPerRun, new ArrayList<>());
    try (Neboa timed = Neboa.open(configuration, clock)) {
      FitOptions options = FitOptions.of(timedSettings(neboa().family(family), own, epochsPerRun));
      options = options.withValidation(rows.spread(Math.max(1, rows.rows() / 5)));
      options = options.withoutPercentiles().withCheckpoint(folder.resolve("checkpoint"), false);
      FittedModel model = neboa().restore(timed.fit(family, options, rows).model().snapshot());
      model.save(folder.resolve("model.neboa"));
      return new Trained(model, clock.rate(family, rows.rows(), bench.repeats()));
    }
  }

  /**
   * Adds the rows for each second of processor time, summed over all the process's threads. The
   * family need not be installed, and no checkpoints are written.
   */
  Model trainPerCore(Family family, Settings own, Table rows) {
    LongSupplier used =
        () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    int epochsPerRun = Math.max(1, LEAST_CELLS_IN_A_RUN / rows.rows() / rows.width());
    EpochClock clock = new EpochClock(used, epochsPerRun, new ArrayList<>());
    FitContext context = new FitContext(neboa().engine(), neboa().configuration().seed());
    context = context.withValidation(rows.spread(Math.max(1, rows.rows() / 5))).withProgress(clock);
    Model model = family.estimator(timedSettings(family, own, epochsPerRun)).fit(rows, context);
    OutputFile file = OutputFile.at(folder.resolve("model.neboa"));
    ModelFiles.write(new SavedModel(model.snapshot(), Optional.empty()), file);
    add("training", "rows/core", clock.rate(family.name(), rows.rows(), bench.repeats()));
    return model;
  }

  private Settings timedSettings(Family family, Settings own, int epochsPerRun) {
    int epochs = (bench.repeats() + WARM_UP_RUNS) * epochsPerRun;
    Settings all =
        own.with(bench.settings().asMap()).with("epochs", epochs).with("patience", epochs);
    return Candidate.withItsOwn(family, all).settings();
  }

  void saveForPeer(String name, Array array) {
    Packing.write(folder.resolve(name + ".npy"), Npy.encode(array));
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

  /** Notes when each epoch of a fit ends. */
  private record EpochClock(LongSupplier nanos, int epochsPerRun, List<Long> ends)
      implements Progress, Progress.Task {
    @Override
    public Task begin(String title, long steps) {
      return this;
    }

    @Override
    public void milestone(String status) {
      ends.add(nanos.getAsLong());
    }

    Rate rate(String family, int rows, int repeats) {
      // EM stops early if it converges.
      int runs = Math.min(repeats + WARM_UP_RUNS, ends.size() / epochsPerRun);
      if (runs <= WARM_UP_RUNS) {
        throw new InputException(family + " converged before it could be timed; give it more rows");
      }
      IntToDoubleFunction start = run -> ends.get(run * epochsPerRun - 1) / 1e9;
      IntToDoubleFunction seconds = run -> start.applyAsDouble(run + 1) - start.applyAsDouble(run);
      IntStream timed = IntStream.range(WARM_UP_RUNS, runs);
      return Rate.of(timed.mapToDouble(seconds).map(s -> rows / s * epochsPerRun));
    }
  }
}
