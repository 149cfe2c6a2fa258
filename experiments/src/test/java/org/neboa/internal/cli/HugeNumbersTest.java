package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Numbers near the largest that there is, where {@code total = amount + tip}. */
class HugeNumbersTest {
  private static final String ORDINARY = "amount,tip,total\n20.25,1.50,21.75\n";

  @TempDir static Path folder;

  @BeforeAll
  static void fit() throws IOException {
    Random random = new Random(1);
    StringBuilder rows = new StringBuilder(ORDINARY);
    for (int r = 0; r < 200; r++) {
      int amount = random.nextInt(9000);
      int tip = random.nextInt(900);
      rows.append(amount / 100.0 + "," + tip / 100.0 + "," + (amount + tip) / 100.0 + "\n");
    }
    Files.writeString(folder.resolve("rows.csv"), rows);
    Run.in(folder, "fit --model table --set epochs=2 --data ~/rows.csv --out ~/m.neboa")
        .succeeded();
    Run.in(folder, "fit --model rnade --set epochs=1 --data ~/rows.csv --out ~/r.neboa")
        .succeeded();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "impute ~/m.neboa | 1e308,1e308, | the number is too large",
        "impute ~/m.neboa | ,,-1e308 | ('total'): the number is too large",
        "impute ~/m.neboa --method best | 1e308,,3 | ('amount'): the number is too large",
        "predict ~/m.neboa --target total | 1,-1e308,2 | ('tip'): the number is too large",
        "predict ~/r.neboa --target amount | 1,1e308,1e308 | probability zero"
      })
  void whatCannotBeWorkedOutIsRefusedByItsLine(String command, String row, String why)
      throws IOException {
    Run run = run(command, row);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("line 3", why);
  }

  @Test
  void aWholeRowIsScoredAsStrangeAndTheBatchGoesOn() throws IOException {
    String rows = "1e308,1e308,1e308\n-1e308,2,3";

    assertThat(run("score ~/m.neboa", rows).succeeded().lines().skip(2))
        .hasSize(2)
        .allMatch(line -> Double.parseDouble(line.split(",", 2)[0]) < -1000);
    assertThat(run("score ~/m.neboa --anomaly", rows).succeeded()).hasLineCount(4);
    assertThat(run("impute ~/m.neboa", rows).succeeded()).isEqualTo(ORDINARY + rows + "\n");
  }

  private static Run run(String command, String rows) throws IOException {
    Files.writeString(folder.resolve("huge.csv"), ORDINARY + rows + "\n");
    return Run.in(folder, command + " --data ~/huge.csv");
  }
}
