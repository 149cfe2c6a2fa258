package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InterruptTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"nade", "bernoulli-mixture"})
  void aStoppedFitSavesAModelReplacesNoFileAndResumesToTheUnbrokenOne(String family)
      throws IOException {
    Files.writeString(
        folder.resolve("rows.csv"), "a,b,c\n" + "1,1,0\n0,0,1\n1,1,1\n0,1,0\n".repeat(60));
    String fit = "fit --model " + family + " --set epochs=6 --data ~/rows.csv --out ~/";
    Run.in(folder, fit + "whole.neboa").succeeded();
    byte[] whole = Files.readAllBytes(folder.resolve("whole.neboa"));

    Run fresh = stopped(fit + "m.neboa");
    Run over = stopped(fit + "whole.neboa");

    assertThat(List.of(fresh.status(), over.status())).containsOnly(130);
    assertThat(over.err()).contains("whole.neboa.interrupted", "--resume");
    assertThat(folder.resolve("whole.neboa")).hasBinaryContent(whole);
    assertThat(Run.in(folder, "evaluate ~/m.neboa --data ~/rows.csv").succeeded())
        .isNotEqualTo(Run.in(folder, "evaluate ~/whole.neboa --data ~/rows.csv").succeeded());
    Run.in(folder, fit + "m.neboa --resume").succeeded();
    assertThat(folder.resolve("m.neboa")).hasBinaryContent(whole);
  }

  private Run stopped(String line) {
    return Run.of(Map.of(), "", new AtomicBoolean(true), Run.words(folder, line));
  }
}
