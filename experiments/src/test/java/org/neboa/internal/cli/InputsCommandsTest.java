package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Conditional models, as a user meets them. */
class InputsCommandsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void fit() throws IOException {
    Random random = new Random(1);
    StringBuilder orders = new StringBuilder("net,tax,note,total,plan\n");
    StringBuilder bits = new StringBuilder("a,b,c,d,e,f,g,h,x\n");
    for (int r = 0; r < 1500; r++) {
      int net = 100 + random.nextInt(400);
      int tax = random.nextInt(50);
      String note = r % 2 == 0 ? "" : "rush";
      orders.append(
          "%s,%s,%s,%s,%s%n".formatted(net, tax, note, net + tax, r % 2 == 0 ? "basic" : "gold"));
      for (int i = 0; i < 8; i++) {
        bits.append(random.nextDouble() < 0.9 ? r % 2 : 1 - r % 2).append(',');
      }
      bits.append(r % 2).append('\n');
    }
    List<String> lines = orders.toString().lines().toList();
    Files.write(folder.resolve("orders.csv"), lines.subList(0, 1201));
    Files.write(
        folder.resolve("later.csv"),
        Stream.concat(lines.stream().limit(1), lines.stream().skip(1201)).toList());
    Files.writeString(folder.resolve("bits.csv"), bits);
    Files.writeString(folder.resolve("asked.csv"), "plan,total\nbasic,300\ngold,410\n");
    for (String family : List.of("table", "forest")) {
      run("fit --data ~/orders.csv --input total --input plan --model "
              + family
              + " --out ~/"
              + family)
          .succeeded();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void samplesKeepTheirInputsAndTheFormulasAndBlanksThatFollow(String family) {
    List<String> lines =
        run("sample ~/" + family + " --data ~/asked.csv -n 20").succeeded().lines().toList();
    assertThat(lines).hasSize(41).startsWith("net,tax,note,total,plan");
    for (int r = 0; r < 40; r++) {
      String[] cells = lines.get(r + 1).split(",", -1);
      assertThat(lines.get(r + 1)).endsWith(r < 20 ? ",,300,basic" : ",rush,410,gold");
      assertThat(Integer.parseInt(cells[0]) + Integer.parseInt(cells[1]))
          .isEqualTo(r < 20 ? 300 : 410);
    }
  }

  /** Given the total, only the tax is free, and it has about 50 values. */
  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void scoresLeaveTheInputsOutAndSaySo(String family) {
    String figures = run("evaluate ~/" + family + " --data ~/later.csv").succeeded();
    assertThat(figures).containsPattern("given +total, plan");
    assertThat(mean(figures)).isCloseTo(-Math.log(50), within(0.6));
    assertThat(run("score ~/" + family + " --data ~/orders.csv --anomaly").succeeded())
        .startsWith("log_density,kind,conditional,anomaly_score");
  }

  /** The annealed scores of rbm must reach what its exact ones do. */
  @ParameterizedTest
  @ValueSource(strings = {"nade", "markov-net", "rbm --set hidden=4", "rbm --set hidden=14"})
  void bitsReachTheTrueConditionalEntropy(String family) {
    run("fit --data ~/bits.csv --input x --no-percentiles --out ~/bits.neboa --model " + family)
        .succeeded();
    double truth = 8 * (0.9 * Math.log(0.9) + 0.1 * Math.log(0.1));
    assertThat(mean(run("evaluate ~/bits.neboa --data ~/bits.csv").succeeded()))
        .isCloseTo(truth, within(0.12));
    assertThat(run("query ~/bits.neboa --event a=1 --given x=1").succeeded())
        .containsPattern("probability +0\\.(8[6-9]|9[0-3])");
  }

  @ParameterizedTest
  @CsvSource({
    "sample ~/table -n 2, 'conditional on total, plan'",
    "query ~/forest --event tax>9 --given plan=gold, so a condition must give its value",
    "predict ~/table --data ~/orders.csv --target plan, is an input of the model",
    "fit --from ~/table --data ~/orders.csv --out ~/no, cannot go on from a conditional model",
    "fit --model gmm --input x --data ~/bits.csv --out ~/no, gmm takes no inputs",
    "fit --input x --label a --data ~/bits.csv --out ~/no, inputs or a label",
    "fit --input y --data ~/bits.csv --out ~/no, y"
  })
  void whatNeedsTheInputsOwnDistributionIsRefused(String command, String why) {
    Run run = run(command);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(why);
  }

  @Test
  void compareRanksConditionalModelsOnlyAmongThemselves() {
    Run run =
        run(
            "compare --data ~/bits.csv --input x --models larc,bernoulli-mixture --report ~/page.html");
    assertThat(run.succeeded()).contains("larc").doesNotContain("bernoulli-mixture");
    assertThat(run.err()).contains("bernoulli-mixture takes no inputs");
  }

  private static double mean(String figures) {
    return Double.parseDouble(figures.lines().findFirst().orElseThrow().replaceAll("\\S+ +", ""));
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
