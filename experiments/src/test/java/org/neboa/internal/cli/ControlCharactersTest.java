package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names and labels that would clear a screen, ring its bell or reverse its text. */
class ControlCharactersTest {
  private static final String NAME = "n\u001b[2Jame";
  private static final String LABEL = "a\u001b]0;b\u0007\u009b2J\u202ec";

  @TempDir static Path folder;

  @BeforeAll
  static void fit() throws IOException {
    String header = NAME + ",other\n";
    Files.writeString(
        folder.resolve("rows.csv"), header + (LABEL + ",x\nplain,y\nplain,x\n").repeat(70));
    Files.writeString(folder.resolve("later.csv"), header + (LABEL + ",y\n").repeat(100));
    run("fit --model bayes-net --data ~/rows.csv --out ~/m.neboa").succeeded();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "query ~/m.neboa --column " + NAME,
        "query ~/m.neboa --column " + NAME + " --json",
        "query ~/m.neboa --column nome",
        "drift ~/m.neboa --data ~/later.csv",
        "info ~/m.neboa",
        "infer ~/m.neboa --task mar",
        "infer ~/m.neboa --task map",
        "fit --model table --set epochs=1 --data ~/later.csv --out ~/t.neboa --no-percentiles",
        "info ~/" + NAME,
        "info --" + NAME
      })
  void theyAreShownAndNotObeyed(String line) {
    Run run = run(line);

    assertThat(run.out() + run.err())
        .doesNotContain("\u001b", "\u0007", "\u009b", "\u202e")
        .contains("\\u001");
  }

  @Test
  void jsonStillHoldsThem() throws IOException {
    String json = run("query ~/m.neboa --json --column " + NAME).succeeded();

    assertThat(new ObjectMapper().readTree(json).findValue(LABEL).asDouble()).isBetween(0.3, 0.36);
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
