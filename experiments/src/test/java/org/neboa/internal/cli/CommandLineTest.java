package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.Configuration;

class CommandLineTest {
  private static final String ROWS = "1,1,0,0\n0,0,1,1\n1,1,1,0\n".repeat(10);

  @TempDir static Path folder;

  @BeforeAll
  static void fit() throws IOException {
    Files.writeString(folder.resolve("rows.csv"), "a,b,c,=d\n" + ROWS);
    Files.writeString(folder.resolve("two.csv"), "0,1,0,1\n0,1,2,1\n");
    Files.writeString(folder.resolve("ragged.csv"), "0,1,0,1\n0,1,1\n");
    Files.writeString(folder.resolve("empty.csv"), "");
    Files.writeString(folder.resolve("narrow.csv"), "0,1\n1,1\n");
    Files.writeString(folder.resolve("one.csv"), "0,1\n");
    Run run =
        run(
            "fit --model nade --data ~/rows.csv --out ~/new/m.neboa --set epochs=200 --set learning-rate=0.05");
    assertThat(run.succeeded()).isEmpty();
    assertThat(run.err())
        .contains("Holding out 3 of the 30 rows", "epoch 1: loss", " left", "Kept epoch");
  }

  @Test
  void theLastOfARepeatedCommonOptionCounts() {
    assertThat(run("info --seed 1 --seed 2").succeeded()).containsPattern("seed +2\n");
  }

  @Test
  void evaluateIsTheMeanOfScoreInAnyLocale() throws IOException {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      List<String> lines =
          run("score ~/new/m.neboa --data ~/rows.csv").succeeded().lines().toList();
      JsonNode figures =
          new ObjectMapper()
              .readTree(run("evaluate ~/new/m.neboa --data ~/rows.csv --json").succeeded());

      assertThat(lines).hasSize(31).startsWith("log_density,kind");
      double mean =
          lines.stream()
              .skip(1)
              .mapToDouble(line -> Double.parseDouble(line.replace(",exact", "")))
              .average()
              .orElseThrow();
      assertThat(figures.get("mean_log_density").doubleValue())
          .isCloseTo(mean, within(1e-14))
          .isCloseTo(-Math.log(3), within(0.3));
      assertThat(figures.get("rows").intValue()).isEqualTo(30);
      assertThat(figures.get("kind").textValue()).isEqualTo("exact");
      assertThat(run("evaluate ~/new/m.neboa --data ~/rows.csv").succeeded())
          .containsPattern("mean_log_density +-1\\.\\d+\nstd_error");
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void standardInputMayHaveItsColumnsInAnotherOrder() {
    Path model = folder.resolve("new/m.neboa");
    assertThat(Run.of(Map.of(), "=d;c;b;a\n0;0;1;1\n", "score", model, "--data", "-").succeeded())
        .isEqualTo(Run.of(Map.of(), "1 1 0 0", "score", model, "--data", "-").succeeded());
  }

  @Test
  void samplesComeUnderTheTrainingHeaderAndFollowTheSeed() {
    String sampled = run("sample ~/new/m.neboa -n 40 --seed 3").succeeded();
    assertThat(sampled)
        .matches("a,b,c,'=d\n([01],[01],[01],[01]\n){40}")
        .isNotEqualTo(run("sample ~/new/m.neboa -n 40").succeeded());
    assertThat(run("sample ~/new/m.neboa -n 40 --seed 3 --out ~/s/sampled.csv").succeeded())
        .isEmpty();
    assertThat(folder.resolve("s/sampled.csv")).hasContent(sampled);
    assertThat(run("sample ~/new/m.neboa -n 1 --raw-text --probabilities").succeeded())
        .startsWith("a,b,c,=d\n0.");
    assertThat(run("evaluate ~/new/m.neboa --data ~/s/sampled.csv").succeeded())
        .containsPattern("rows +40");
  }

  @Test
  void picturesShowBitsOrProbabilities() throws IOException {
    run("sample ~/new/m.neboa -n 9 --out ~/bits.PNG").succeeded();
    run("sample ~/new/m.neboa -n 9 --out ~/greys.png --probabilities").succeeded();
    assertThat(greyLevels("bits.PNG")).containsExactlyInAnyOrder(0, 96, 255);
    assertThat(greyLevels("greys.png")).hasSizeGreaterThan(3);
  }

  @Test
  void aFlagBeatsTheEnvironmentWhichBeatsTheFile() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("c.yaml"),
            "backend: tensorflow\nseed: 1\nkernels: composed\nset:\n  hidden: 3\n  epochs: 9\n");
    Path model = folder.resolve("configured.neboa");
    Map<String, String> environment = Map.of("NEBOA_SEED", "2", "NEBOA_PRECISION", "float16");
    Run.of(
            environment,
            ROWS,
            "fit",
            "--model=nade",
            "--data=-",
            "--out",
            model,
            "--config",
            file,
            "--precision=float64",
            "--set",
            "epochs=2")
        .succeeded();

    assertThat(run("info ~/configured.neboa").succeeded().replaceAll(" +", " "))
        .contains(
            "fitted on tensorflow, cpu, float64",
            "seed 2",
            "setting hidden 3",
            "setting epochs 2",
            "array W float64 [4, 3]");
  }

  @Test
  void aCatalogueNameFitsOnTrainAndValidAndScoresTest() throws IOException {
    Path files = Files.createDirectories(folder.resolve("binary-benchmarks/nltcs"));
    Files.writeString(files.resolve("train.csv.gz"), ROWS);
    Files.writeString(files.resolve("valid.csv.gz"), ROWS.substring(0, 16));
    Files.writeString(files.resolve("test.csv.gz"), ROWS.substring(0, 40));

    assertThat(run("fit --model nade --data nltcs --out ~/nltcs.neboa --set epochs=1").err())
        .contains("30 rows")
        .doesNotContain("Holding out");
    assertThat(run("evaluate ~/nltcs.neboa --data nltcs").succeeded()).containsPattern("rows +5\n");
    assertThat(run("evaluate ~/nltcs.neboa --data nltcs:valid").succeeded())
        .containsPattern("rows +2\n");
    assertThat(run("datasets").succeeded())
        .containsPattern("nltcs .* present")
        .containsPattern("mnist .* missing: train,valid,test");
  }

  @Test
  void listingsAndHelp() {
    assertThat(run("models").succeeded()).contains("nade: ", "hidden=auto", "activation=sigmoid");
    assertThat(run("info").succeeded()).contains("nd4j, tensorflow");
    assertThat(run("fit --help").succeeded())
        .containsSubsequence("--valid", "Common options:", "--backend", "Examples:");
    assertThat(run("--help").succeeded())
        .containsSubsequence("Fit a model:", "\n  compare ", "Use a model:", "\n  score ");
    assertThat(
            run("bench pixel-cnn transformer --data ~/rows.csv --rows 30 --repeats 1").succeeded())
        .contains("pixel-cnn training", "transformer training", "rows/core/s");
    assertThat(run("bench nade kde --data ~/rows.csv --rows 30 --repeats 1").succeeded())
        .containsPattern("nade training +rows/s +[\\d,]+ .*\nnade scoring .*\nnade sampling ")
        .contains("kde scoring", "GFLOP/s");
    assertThat(
            run("bench questions --rows 30 --repeats 1 --set hidden=8 --set epochs=1").succeeded())
        .containsSubsequence("questions fill", "label", "number", "score", "questions anomaly");
    assertThat(run("bench products table csv --rows 30 --repeats 1 --set hidden=8").succeeded())
        .contains("products float32", "table training", "table sampling", "csv reading");
  }

  @Test
  void theDemoComparesNadeWithTheTruthAndDraws() {
    List<Double> figures =
        run("demo --out ~/demo --set epochs=1 --set hidden=32")
            .succeeded()
            .lines()
            .skip(1)
            .map(line -> Double.parseDouble(line.replaceAll(".* (-[\\d.]+) .*", "$1")))
            .toList();
    assertThat(figures).hasSize(3).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(folder.resolve("demo").toFile().list())
        .containsExactlyInAnyOrder("data.png", "samples.png", "test.csv", "model.neboa");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "fit --model nade --out ~/new/m.neboa --data ~/two.csv | two.csv: line 2, column 3: '2' is not 0 or 1",
        "fit --model nade --out ~/new/m.neboa --data ~/ragged.csv | ragged.csv: line 2: 3 cells, but line 1 has 4",
        "fit --model nade --out ~/new/m.neboa --data ~/empty.csv | empty.csv: the file is empty",
        "fit --model nade --out ~/new/m.neboa --data ~/one.csv | at least 2 rows",
        "fit --model nade --out ~/new/m.neboa --data ~/absent.csv | absent.csv: cannot be read: no such file",
        "fit --model nade --out ~/new/m.neboa --data mnsit | did you mean 'mnist'?",
        "fit --model nade --out ~/new/m.neboa --data mnist:testing | did you mean 'test'?",
        "fit --model nade --out ~/new/m.neboa --data ~/rows.csv --valid ~/narrow.csv | narrow.csv: the data has 2 columns",
        "fit --model nade --out ~/new/m.neboa --data ~/rows.csv --set hiden=3 | did you mean 'hidden'?",
        "fit --model nade --out ~/new/m.neboa --data ~/rows.csv --set hidden=0 | from 1 to 100000, not '0'",
        "fit --model nade --out ~/new/m.neboa --data ~/rows.csv --set order=a,b | it leaves out c, =d",
        "fit --model nade --out ~/new/m.neboa --data ~/rows.csv --backend torch | unknown backend 'torch'",
        "fit --model nade --out ~/new/m.neboa --data ~/rows.csv --backend nd4j --device gpu | nd4j cannot use a GPU",
        "fit --model naed --out ~/new/m.neboa --data ~/rows.csv | did you mean 'nade'?",
        "fit --model nade --out ~/rows.csv/m.neboa --data ~/rows.csv | cannot be written",
        "fit --model nade --out ~/rows.csv --data ~/rows.csv | is an input of the command",
        "fit --model nade --data ~/rows.csv | Missing required option: '--out=MODEL'",
        "score ~/new/m.neboa --data ~/narrow.csv | narrow.csv: the data has 2 columns, but the model has 4",
        "score ~/rows.csv --data ~/rows.csv | rows.csv: not a neboa model",
        "sample ~/new/m.neboa -n 0 | at least 1",
        "sample ~/new/m.neboa -n 2000000000 --out ~/x.png | to 50000000 pixels",
        "sample ~/new/m.neboa -n 4 --out ~/new/m.neboa | is an input of the command",
        "sample ~/new/m.neboa -n 4 --out ~/x.png --width 3 | must divide the 4 columns",
        "bench --data ~/rows.csv --python ~/no-python | needs a Python with numpy, torch",
        "infer x --task pr --method bp | unknown value 'bp'. Known: exact, gibbs, metropolis, mean-field,",
        "infer x --task maps | did you mean 'map'? Known: pr, mar, map",
        "impute x --data x --method mean | Known: draw, best",
        "bench NAED | did you mean 'nade'?",
        "score ~/new/m.neboa --data ~/rows.csv --out ~/rows.csv | is an input of the command",
        "score ~/new/m.neboa --data ~/rows.csv --out ~/x.png | writes CSV",
        "evalute | Did you mean 'evaluate'?"
      })
  void badInputExitsTwoBeforeAnyWorkAndLosesNothing(String line, String message)
      throws IOException {
    byte[] model = Files.readAllBytes(folder.resolve("new/m.neboa"));
    Run run = run(line);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message).doesNotContain("epoch 1", "Exception");
    assertThat(run.err().lines()).hasSizeBetween(1, 2);
    assertThat(folder.resolve("new/m.neboa")).hasBinaryContent(model);
    assertThat(folder.resolve("rows.csv")).content().endsWith(ROWS);
  }

  @Test
  void divergenceExitsOneAndSavesNothing() {
    Run run =
        run(
            "fit --model nade --data ~/rows.csv --out ~/diverged.neboa --set optimiser=sgd --set activation=relu --set learning-rate=1e20");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("no longer finite").doesNotContain("Exception");
    assertThat(folder.resolve("diverged.neboa")).doesNotExist();
  }

  @Test
  void checkingForNaNNamesTheOperationAndChangesNoScore() {
    String score = "score ~/new/m.neboa --data ~/rows.csv";
    assertThat(run(score + " --check-nan").succeeded()).isEqualTo(run(score).succeeded());

    Run run =
        run(
            "fit --model nade --data ~/rows.csv --out ~/nan.neboa --set optimiser=sgd --set activation=relu --set learning-rate=1e20 --check-nan");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("NaN first comes from", ".java:").doesNotContain("Exception");
    assertThat(Configuration.fromEnvironment(Map.of("NEBOA_CHECK_NAN", "yes")).checksNaN())
        .isTrue();
  }

  @Test
  void timeLeftExtrapolatesThePaceSoFar() {
    assertThat(TerminalProgress.timeLeft(Duration.ofSeconds(25), 0.25)).isEqualTo("1:15 left");
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }

  private static Set<Integer> greyLevels(String name) throws IOException {
    java.awt.image.Raster raster = ImageIO.read(folder.resolve(name).toFile()).getRaster();
    return Arrays.stream(
            raster.getPixels(0, 0, raster.getWidth(), raster.getHeight(), (int[]) null))
        .boxed()
        .collect(Collectors.toSet());
  }
}
