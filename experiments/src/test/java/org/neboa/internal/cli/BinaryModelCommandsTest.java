package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinaryModelCommandsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void fit() throws IOException {
    Files.writeString(folder.resolve("bits.csv"), "a,b,c,d\n" + "1,1,0,0\n0,0,1,1\n".repeat(20));
    Files.writeString(folder.resolve("gaps.csv"), "d,c,b,a\n?,,TRUE,1.0\n1,NA,,0\n");
    Files.writeString(
        folder.resolve("greys.csv"), "p,pet,q\n" + "12,=cat,3\n0,dog,16\n".repeat(10));
    Files.writeString(folder.resolve("new.csv"), "q,p,pet\n1,9,=cat\n8,7,fox\n?,15,\n");
    run("fit --model bernoulli-mixture --data ~/bits.csv --out ~/mixture.neboa --set components=2")
        .succeeded();
    run("fit --model bernoulli-mixture --data ~/greys.csv --out ~/pets.neboa --label pet --binarize 8")
        .succeeded();
    for (String family : List.of("nade", "deep-nade", "rbm")) {
      run("fit --model "
              + family
              + " --data ~/bits.csv --out ~/"
              + family
              + ".neboa --set epochs=30 --set hidden=4")
          .succeeded();
    }
    assertThat(folder.toFile().list()).noneMatch(name -> name.contains("checkpoint"));
  }

  @Test
  void imputeLeavesKnownCellsAsTheyWereWritten() throws IOException {
    assertThat(run("impute ~/mixture.neboa --data ~/gaps.csv --method best").succeeded())
        .isEqualTo("d,c,b,a\n0,0,TRUE,1.0\n1,1,0,0\n");
    assertThat(run("impute ~/rbm.neboa --data ~/gaps.csv --set burn-in=5").succeeded())
        .matches("d,c,b,a\n[01],[01],TRUE,1.0\n1,[01],[01],0\n");
    assertThat(run("impute ~/pets.neboa --data ~/greys.csv --raw-text").succeeded())
        .isEqualTo(Files.readString(folder.resolve("greys.csv")));
    run("impute ~/deep-nade.neboa --data ~/gaps.csv --out ~/filled.png").succeeded();
    assertThat(ImageIO.read(folder.resolve("filled.png").toFile()).getRaster().getSample(2, 20, 0))
        .isEqualTo(128);
  }

  @Test
  void classifyUsesTheSavedLabelAndThreshold() {
    Run run = run("classify ~/pets.neboa --data ~/new.csv");
    assertThat(run.succeeded())
        .matches("class,p_=cat,p_dog,kind\n'=cat,0.99.*,exact\ndog,.*\n'=cat,.*\n");
    assertThat(run.err()).contains("Error rate: 50.00% (1 of 2 labelled rows)");
    assertThat(run("sample ~/pets.neboa -n 20").succeeded())
        .startsWith("p,pet,q\n")
        .contains("1,'=cat,0\n", "0,dog,1\n");
    assertThat(run("info ~/pets.neboa").succeeded())
        .containsPattern("binarized at +8")
        .contains("pet: =cat, dog");
  }

  @Test
  void orderingsCanBeSetAtScoringAndOweNothingToTheSeed() throws IOException {
    JsonNode three = json("evaluate ~/deep-nade.neboa --data ~/bits.csv --set orderings=3 --json");
    assertThat(three)
        .isEqualTo(
            json(
                "evaluate ~/deep-nade.neboa --data ~/bits.csv --set orderings=3 --seed 99 --json"));
    assertThat(three.get("members").intValue()).isEqualTo(3);
    assertThat(three.get("mean_log_density").doubleValue())
        .isGreaterThan(three.get("mean_over_members").doubleValue());
    // The error is over rows, so more orderings do not shrink it.
    assertThat(three.get("mean_over_members_std_error").doubleValue())
        .isCloseTo(three.get("std_error").doubleValue(), withinPercentage(15));
    assertThat(run("score ~/deep-nade.neboa --data ~/gaps.csv").succeeded())
        .contains(",approximate");
  }

  @Test
  void anRbmGivesItsFeaturesFiltersChainsAndCrossChecks() throws IOException {
    JsonNode figures =
        json(
            "evaluate ~/rbm.neboa --data ~/bits.csv --ais --reverse-ais 4 --set ais-levels=100 --json");
    assertThat(figures.get("ais_log_z").doubleValue())
        .isCloseTo(figures.get("log_z").doubleValue(), within(0.05));
    assertThat(figures.get("reverse_on_those_rows").doubleValue())
        .isCloseTo(figures.get("forward_on_those_rows").doubleValue(), within(0.1));
    assertThat(run("features ~/rbm.neboa --data ~/bits.csv").succeeded().lines())
        .hasSize(41)
        .startsWith("h0,h1,h2,h3");
    run("filters ~/rbm.neboa --out ~/filters.png").succeeded();
    run("sample ~/rbm.neboa -n 6 --set chains=3 --across 3 --out ~/chains.png").succeeded();
    assertThat(ImageIO.read(folder.resolve("filters.png").toFile()).getWidth())
        .isEqualTo(2 * 34 + 2);
    assertThat(ImageIO.read(folder.resolve("chains.png").toFile()).getWidth())
        .isEqualTo(3 * 34 + 2);
  }

  @Test
  void entropyAndDivergence() throws IOException {
    JsonNode figures = json("entropy ~/mixture.neboa ~/nade.neboa --json");
    assertThat(figures.get("entropy").doubleValue()).isCloseTo(Math.log(2), within(0.15));
    assertThat(figures.get("kl").doubleValue())
        .isPositive()
        .isCloseTo(
            figures.get("cross_entropy").doubleValue() - figures.get("entropy").doubleValue(),
            within(1e-12));
    assertThat(figures.get("kl_kind").textValue()).isEqualTo("exact");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "score ~/nade.neboa --data ~/gaps.csv | gaps.csv: row 2 is blank in column 'b', but nade takes blanks only after every known cell in its order. Families that take any blanks for this: bayes-net, bernoulli-mixture, deep-nade,",
        "score ~/rbm.neboa --data ~/gaps.csv | for this: bayes-net, bernoulli-mixture, deep-nade,",
        "fit --model made --ignore c --data ~/gaps.csv --out ~/x.neboa | made is fitted on complete rows. Families that take any blanks for this: bayes-net, bernoulli-mixture",
        "fit --model larc --data ~/greys.csv --out ~/x.neboa --label pet | give --binarize",
        "fit --model larc --data ~/greys.csv --out ~/x.neboa --label pets | did you mean 'pet'?",
        "score ~/deep-nade.neboa --data ~/bits.csv --set hidden=5 | Those that can change: orderings",
        "classify ~/nade.neboa --data ~/bits.csv | fit it with --label",
        "features ~/nade.neboa --data ~/bits.csv | has no latent units",
        "evaluate ~/nade.neboa --data ~/bits.csv --ais | needs no annealing",
        "entropy ~/nade.neboa ~/pets.neboa | the model needs the column 'p'"
      })
  void whatAModelCannotDoIsSaidWithTheWayOut(String line, String message) {
    Run run = run(line);
    assertThat(run.status()).as(run.err()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message);
  }

  private static JsonNode json(String line) throws IOException {
    return new ObjectMapper().readTree(run(line).succeeded());
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
