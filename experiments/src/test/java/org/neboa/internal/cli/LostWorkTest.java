package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.Configuration;
import org.neboa.FitOptions;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Settings;

/** No command costs the user a file that it was not asked to replace. */
class LostWorkTest {
  private static final String FIT = "fit --model larc --set epochs=4 --out ~/m.neboa --data ~/";

  @TempDir Path folder;

  @BeforeEach
  void write() throws IOException {
    Files.writeString(folder.resolve("rows.csv"), "a,b\n" + "1,1\n0,0\n0,1\n".repeat(20));
    Files.writeString(folder.resolve("other.csv"), "a,b\n" + "1,0\n0,0\n".repeat(5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"fit", "compare"})
  void aModelNeverReplacesATable(String command) throws IOException {
    Path table = folder.resolve("rows.csv");
    String rows = Files.readString(table);

    Run run = Run.of(Map.of(), rows, command, "--data", "-", "--out", table);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("is not a neboa model, and would be lost").hasLineCount(1);
    assertThat(table).hasContent(rows);
  }

  @Test
  void resumingNothingReplacesOnlyAModelOfTheSameData() throws IOException {
    Run.in(folder, FIT + "rows.csv --resume").succeeded();
    Run.in(folder, FIT + "rows.csv --resume --seed 1").succeeded();
    byte[] finished = Files.readAllBytes(folder.resolve("m.neboa"));

    Run run = Run.in(folder, FIT + "other.csv --resume");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("this model was fitted to other data");
    assertThat(folder.resolve("m.neboa")).hasBinaryContent(finished);
    Run.in(folder, FIT + "other.csv").succeeded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--model bayes-net", "--weights n", "--model gmm --label n"})
  void theSameDataIsRecognisedHoweverItsFamilyReadsIt(String options) throws IOException {
    Files.writeString(folder.resolve("n.csv"), "n,m\n" + "3,5\n7,9\n3,8\n7,2\n".repeat(5));
    String fit = "fit --data ~/n.csv --out ~/n.neboa --resume --no-percentiles " + options;

    Run.in(folder, fit).succeeded();
    Run.in(folder, fit).succeeded();
  }

  @Test
  void anotherFitsCheckpointOutlastsAFreshFit() throws IOException {
    Path checkpoint = folder.resolve("m.neboa.checkpoint");
    leaveCheckpoint("rows.csv", checkpoint);
    byte[] first = Files.readAllBytes(checkpoint);
    leaveCheckpoint("other.csv", checkpoint);

    Run.in(folder, FIT + "other.csv --resume").succeeded();
    assertThat(checkpoint).hasBinaryContent(first);
    Run.in(folder, FIT + "other.csv").succeeded();
    assertThat(checkpoint).hasBinaryContent(first);

    Files.writeString(folder.resolve("refused.csv"), "a,b\n1,?\n0,0\n1,1\n");
    assertThat(Run.in(folder, FIT + "refused.csv").status()).isEqualTo(2);

    Run resumed = Run.in(folder, FIT + "rows.csv --resume");
    resumed.succeeded();
    assertThat(resumed.err()).contains("Resuming from");
    assertThat(folder).isDirectoryNotContaining("glob:**checkpoint*");
  }

  private void leaveCheckpoint(String data, Path checkpoint) {
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      FitOptions options =
          FitOptions.of(Settings.of("epochs", 4)).withCheckpoint(checkpoint, false);
      neboa.fit("larc", options, neboa.read(folder.resolve(data)));
    }
  }
}
