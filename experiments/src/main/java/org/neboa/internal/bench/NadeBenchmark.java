package org.neboa.internal.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;

/** Times NADE through the library's front door. The first run of each kind only warms up. */
public record NadeBenchmark(Neboa neboa, int repeats, Progress progress) {
  /**
   * The rates of {@code training}, {@code scoring} and {@code sampling}, and the model that was
   * timed.
   */
  public record Result(Named<Rate> rates, FittedModel model) {}

  public Result run(Settings settings, Table train, Table validation) {
    List<Long> epochEnds = new ArrayList<>();
    Snapshot fitted;
    progress.note(
        "Timing " + (repeats + 1) + " epochs on " + train + ", each with its validation.");
    try (Neboa timed = Neboa.open(neboa.configuration(), clock(epochEnds))) {
      fitted =
          timed
              .fit(
                  "nade",
                  FitOptions.of(settings.with("epochs", repeats + 1).with("patience", repeats + 1))
                      .withValidation(validation)
                      .withoutPercentiles(),
                  train)
              .model()
              .snapshot();
    }
    FittedModel model = neboa.restore(fitted);
    progress.note("Timing scoring and sampling of " + validation.rows() + " rows.");
    return new Result(
        Named.of("training", between(epochEnds, train.rows()))
            .with("scoring", time(validation.rows(), () -> model.score(validation)))
            .with("sampling", time(validation.rows(), () -> model.sample(validation.rows()))),
        model);
  }

  private Rate time(int rows, Runnable work) {
    List<Long> ends = new ArrayList<>();
    for (int run = 0; run <= repeats; run++) {
      work.run();
      ends.add(System.nanoTime());
    }
    return between(ends, rows);
  }

  private static Rate between(List<Long> ends, int rows) {
    return Rate.of(
        IntStream.range(1, ends.size())
            .mapToObj(i -> rows * 1e9 / (ends.get(i) - ends.get(i - 1)))
            .toList());
  }

  private static Progress clock(List<Long> epochEnds) {
    return new Progress() {
      @Override
      public Task begin(String title, long steps) {
        return new Task() {
          @Override
          public void milestone(String status) {
            epochEnds.add(System.nanoTime());
          }
        };
      }
    };
  }
}
