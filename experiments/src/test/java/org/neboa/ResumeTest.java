package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.testing.Numbers;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.domain.testing.BitTables;

class ResumeTest {
  private static final Table ROWS = BitTables.chain(120, 6, 0.8, 1);

  @TempDir Path folder;

  private static final class Killed extends RuntimeException {}

  @ParameterizedTest
  @CsvSource({"nade, ", "rbm, ", "deep-nade, ", "bernoulli-mixture, ", "table, ", "larc, x2"})
  void aKilledFitEndsWithTheWeightsOfAnUnbrokenOne(String family, String label) {
    FitOptions plain =
        label == null
            ? FitOptions.of(Settings.of("epochs", 6))
            : FitOptions.of(Settings.of("epochs", 6)).withLabel(label);
    Path checkpoint = folder.resolve("checkpoint");
    AtomicInteger unbroken = new AtomicInteger();
    Snapshot expected = fit(family, plain, unbroken, -1);

    // The first epoch of each run is always written, so this resumes once from every epoch.
    assertThatThrownBy(
            () -> fit(family, plain.withCheckpoint(checkpoint, false), new AtomicInteger(), 1))
        .isInstanceOf(Killed.class);
    for (int epoch = 2; epoch < unbroken.get(); epoch++) {
      assertThatThrownBy(
              () -> fit(family, plain.withCheckpoint(checkpoint, true), new AtomicInteger(), 1))
          .isInstanceOf(Killed.class);
    }
    AtomicInteger last = new AtomicInteger();
    assertThat(fit(family, plain.withCheckpoint(checkpoint, true), last, -1)).isEqualTo(expected);
    assertThat(last.get()).isLessThanOrEqualTo(1);
  }

  /** The first release wrote each checkpoint after one epoch, and the model after all three. */
  @ParameterizedTest
  @ValueSource(strings = {"larc", "nade", "made", "deep-nade", "nade-k", "rbm"})
  void aReleasedCheckpointGoesOnToTheModelThatItsReleaseFitted(String family) throws IOException {
    Path saved = Path.of("src/test/resources/checkpoints/1");
    Path checkpoint =
        Files.copy(saved.resolve(family + ".checkpoint"), folder.resolve("checkpoint"));
    Settings settings =
        family.equals("larc")
            ? Settings.of("epochs", 3)
            : Settings.of("epochs", 3).with("hidden", 4);
    AtomicInteger epochs = new AtomicInteger();

    Snapshot resumed =
        fit(family, FitOptions.of(settings).withCheckpoint(checkpoint, true), epochs, -1);

    assertThat(epochs).hasValue(2);
    Numbers.assertClose(
        resumed.arrays(),
        ModelFiles.read(saved.resolve(family + ".fitted")).snapshot().arrays(),
        1e-4);
    assertThatThrownBy(
            () ->
                fit(
                    family,
                    FitOptions.of(settings.with("averaging", 1)).withCheckpoint(checkpoint, true),
                    epochs,
                    -1))
        .hasMessageContaining("a fit with another averaging");
  }

  @Test
  void aTableStartsAfreshFromACheckpointOfAnEarlierEncoding() {
    Path file = folder.resolve("checkpoint");
    FitOptions plain = FitOptions.of(Settings.of("epochs", 3));
    assertThatThrownBy(
            () -> fit("table", plain.withCheckpoint(file, false), new AtomicInteger(), 1))
        .isInstanceOf(Killed.class);
    Snapshot saved = ModelFiles.read(file).snapshot();
    Snapshot earlier = saved.withArrays(saved.arrays().only(name -> !name.equals("encoding")));
    ModelFiles.write(new SavedModel(earlier, Optional.empty()), OutputFile.at(file));
    AtomicInteger epochs = new AtomicInteger();

    Snapshot resumed = fit("table", plain.withCheckpoint(file, true), epochs, -1);

    assertThat(epochs).hasValue(3);
    assertThat(resumed).isEqualTo(fit("table", plain, epochs, -1));
  }

  @Test
  void theCheckpointOfAnotherFitIsRefused() {
    Path checkpoint = folder.resolve("checkpoint");
    fit(
        "nade",
        FitOptions.of(Settings.of("epochs", 2)).withCheckpoint(checkpoint, false),
        new AtomicInteger(),
        -1);
    assertThatThrownBy(
            () ->
                fit(
                    "nade",
                    FitOptions.of(Settings.of("epochs", 3)).withCheckpoint(checkpoint, true),
                    new AtomicInteger(),
                    -1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("a fit with another epochs");
  }

  private static Snapshot fit(
      String family, FitOptions options, AtomicInteger epochs, int killedAfter) {
    Progress killer =
        new Progress() {
          @Override
          public Task begin(String title, long steps) {
            return new Task() {
              @Override
              public void milestone(String status) {
                if (epochs.incrementAndGet() == killedAfter) {
                  throw new Killed();
                }
              }
            };
          }
        };
    try (Neboa neboa = Neboa.open(Configuration.defaults(), killer)) {
      return neboa.fit(family, options, ROWS).model().snapshot();
    }
  }
}
